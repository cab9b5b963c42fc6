#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

#include "base/text/json_reader.h"
#include "base/text/strings.h"
#include "model/ids.h"

// The numbers that several formats share, checked for their range.

namespace tickscope::internal {

// A line or column that counts from `first`, as the model counts it: from 1, or 0 if not known.
constexpr uint32_t PositionFrom(int64_t value, int64_t first = 1) {
  return value < first || value >= INT32_MAX ? 0 : static_cast<uint32_t>(value - first + 1);
}
inline uint32_t PositionFrom(Json number) { return PositionFrom(number.Integer().value_or(0)); }

// Some tools write an integer as a string, since JavaScript's numbers cannot hold every one.
inline std::optional<int64_t> IntegerOrDigits(Json value) {
  return value.String() ? ParseInteger(value.Text()) : value.Integer();
}

// `count` units of time in microseconds. Nothing if there is no count, or if it is more than a
// clock that counts from 1970 could show.
inline std::optional<Micros> TimeFrom(std::optional<double> count, double micros_per_unit = 1) {
  constexpr double kLatestMicros = 4e15;
  if (!count || !(std::abs(*count * micros_per_unit) <= kLatestMicros)) return std::nullopt;
  return std::llround(*count * micros_per_unit);
}

}  // namespace tickscope::internal

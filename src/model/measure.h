#pragma once

#include <cstdint>
#include <string>

namespace tickscope::internal {

enum class Unit : uint8_t { kMicros, kBytes, kCount };

// What a profile's samples measure. Only a profile of time can say when things happened, so the
// threads of any other have no times, gaps or events.
struct Measure {
  std::string name = "time";  // Or the input's own word, such as pprof's "inuse_space".
  Unit unit = Unit::kMicros;

  bool is_time() const { return unit == Unit::kMicros; }
  bool operator==(const Measure&) const = default;
};

// A quantity in the unit of a measure.
using Amount = int64_t;

}  // namespace tickscope::internal

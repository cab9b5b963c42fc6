#pragma once

#include <compare>
#include <cstdint>

#include "model/measure.h"

namespace tickscope::internal {

// A number of ticks, and what they stand for in the unit of the profile's measure. For time, that
// is busy time: idle and logging ticks are counted, but add nothing to the amount.
struct Weight {
  Amount amount = 0;
  uint64_t ticks = 0;

  Weight& operator+=(const Weight& other) {
    amount += other.amount;
    ticks += other.ticks;
    return *this;
  }
  friend Weight operator+(Weight a, const Weight& b) { return a += b; }
  friend Weight operator-(const Weight& a, const Weight& b) {
    return {a.amount - b.amount, a.ticks - b.ticks};
  }
  auto operator<=>(const Weight&) const = default;
};

// The part's share of the whole, from 0 to 1: by amount, or by ticks if the whole has no amount.
constexpr double Share(Weight part, Weight whole) {
  if (whole.amount > 0) return static_cast<double>(part.amount) / static_cast<double>(whole.amount);
  return whole.ticks > 0 ? static_cast<double>(part.ticks) / static_cast<double>(whole.ticks) : 0;
}

}  // namespace tickscope::internal

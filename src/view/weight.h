#pragma once

#include <compare>
#include <cstdint>

#include "model/ids.h"

namespace tickscope::internal {

// Ticks, and the busy time that they stand for. Idle and logging ticks are counted but take no
// time.
struct Weight {
  Micros time = 0;
  uint64_t ticks = 0;

  Weight& operator+=(const Weight& other) {
    time += other.time;
    ticks += other.ticks;
    return *this;
  }
  friend Weight operator+(Weight a, const Weight& b) { return a += b; }
  friend Weight operator-(const Weight& a, const Weight& b) {
    return {a.time - b.time, a.ticks - b.ticks};
  }
  auto operator<=>(const Weight&) const = default;
};

// From 0 to 1: of busy time, or of ticks if there is no busy time.
constexpr double Share(Weight part, Weight whole) {
  if (whole.time > 0) return static_cast<double>(part.time) / static_cast<double>(whole.time);
  return whole.ticks > 0 ? static_cast<double>(part.ticks) / static_cast<double>(whole.ticks) : 0;
}

}  // namespace tickscope::internal

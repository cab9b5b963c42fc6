#pragma once

#include <chrono>
#include <cstdint>

namespace tickscope::internal {

// Milliseconds since 1970. V8 uses the same clock for the time in a log's name.
inline int64_t WallClockMs() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

// Microseconds on the clock that never jumps (CLOCK_MONOTONIC), from an arbitrary zero.
inline int64_t SteadyClockUs() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

// What SteadyClockUs() was at a time that WallClockMs() gave.
inline int64_t SteadyClockUsAt(int64_t wall_ms) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return SteadyClockUs() - std::chrono::duration_cast<std::chrono::microseconds>(now).count() +
         wall_ms * 1000;
}

}  // namespace tickscope::internal

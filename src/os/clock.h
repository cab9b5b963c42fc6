#pragma once

#include <chrono>
#include <cstdint>

namespace tickscope::internal {

// Milliseconds since 1970. V8 uses the same clock for the time in a log's name.
inline int64_t WallClockMs() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

}  // namespace tickscope::internal

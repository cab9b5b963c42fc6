#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

namespace tickscope::internal {

// The time since the process was forked. Nothing if it is gone.
std::optional<std::chrono::milliseconds> AgeOfProcess(int64_t process_id);

}  // namespace tickscope::internal

#pragma once

#include <cstdint>
#include <system_error>

// SIGUSR1, which kills a process that neither catches nor ignores it.

namespace tickscope::internal {

bool CatchesUserSignal(int64_t process_id);

std::error_code SendUserSignal(int64_t process_id);

}  // namespace tickscope::internal

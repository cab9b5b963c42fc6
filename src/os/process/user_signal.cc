#include "os/process/user_signal.h"

#include <csignal>

#include "base/text/strings.h"
#include "os/last_error.h"
#include "os/process/proc_files.h"

namespace tickscope::internal {

bool CatchesUserSignal(int64_t process_id) {
  return (ParseHex(StatusField(process_id, "SigCgt")).value_or(0) >> (SIGUSR1 - 1) & 1) != 0;
}

std::error_code SendUserSignal(int64_t process_id) {
  return kill(static_cast<pid_t>(process_id), SIGUSR1) == 0 ? std::error_code() : LastError();
}

}  // namespace tickscope::internal

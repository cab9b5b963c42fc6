#include "os/process/process_age.h"

#include <fmt/core.h>
#include <unistd.h>

#include <ctime>

#include "base/text/strings.h"
#include "os/files/real_files.h"

namespace tickscope::internal {

std::optional<std::chrono::milliseconds> AgeOfProcess(int64_t process_id) {
  constexpr size_t kStartField = 19;  // Counted from the state, which follows "id (name) ".
  const std::string stat = RealFiles().ReadStart(fmt::format("/proc/{}/stat", process_id), 1024);
  const auto fields = Split(Trim(std::string_view(stat).substr(stat.rfind(')') + 1)), ' ');
  const auto start_ticks =
      fields.size() > kStartField ? ParseInteger(fields[kStartField]) : std::nullopt;
  timespec now{};
  if (!start_ticks || clock_gettime(CLOCK_BOOTTIME, &now) != 0) return std::nullopt;
  const int64_t now_ms = int64_t{now.tv_sec} * 1000 + now.tv_nsec / 1'000'000;
  return std::chrono::milliseconds(now_ms - *start_ticks * 1000 / sysconf(_SC_CLK_TCK));
}

}  // namespace tickscope::internal

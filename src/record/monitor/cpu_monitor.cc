#include "record/monitor/cpu_monitor.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "os/clock.h"
#include "run_folder/cpu_file.h"

namespace tickscope::internal {

CpuMonitor::CpuMonitor(const std::string& folder, int64_t started_ms)
    : zero_(SteadyClockUsAt(started_ms)) {
  const std::vector<ProcThread> own = ProcThread::AllOf(OwnProcessId());
  if (own.empty() || !own.front().Times()) return;
  try {
    file_.emplace(fmt::format("{}/{}", folder, kCpuFileName), LineWriter::Mode::kCreate);
    file_->Add(CpuHeaderLine());
  } catch (const Error&) {
    file_.reset();
  }
}

Micros CpuMonitor::Now() const { return SteadyClockUs() - zero_; }

void CpuMonitor::Watch(const RecordedProcess& process) {
  watched_.insert_or_assign(process.process_id,
                            Watched{{process.process_id, process.has_pool()}, Now()});
}

// The time that a thread uses between the last look and its end cannot be assigned to its role.
// Looking again after a fiftieth of the youngest process's age limits that error to 2%.
std::chrono::milliseconds CpuMonitor::Look() {
  constexpr Micros kShortestPause = 10'000;
  constexpr Micros kLongestPause = 250'000;
  if (!file_) return std::chrono::seconds(1);
  Micros pause = std::min(kLongestPause, Now() / 50);
  for (auto at = watched_.begin(); at != watched_.end();) {
    auto& [process_id, process] = *at;
    const bool has_ended = !LivingParentOf(process_id);
    std::optional<CpuReading> reading = process.threads.Read();
    if (reading) {
      reading->time = Now();
      pause = std::min(pause, (reading->time - process.since) / 50);
      try {
        file_->Add(CpuLine(process_id, *reading));
      } catch (const Error&) {
        // The disk is full, which the recorder reports. A later reading may find room again.
      }
    }
    at = reading && !has_ended ? std::next(at) : watched_.erase(at);
  }
  // Look less often when there are many processes, or the monitor would keep a processor busy.
  const Micros shortest = kShortestPause * (1 + std::ssize(watched_) / 4);
  return std::chrono::milliseconds(std::max(pause, shortest) / 1000);
}

}  // namespace tickscope::internal

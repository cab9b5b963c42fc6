#include "record/monitor/run_monitor.h"

#include <algorithm>

#include "os/clock.h"
#include "record/monitor/cpu_monitor.h"
#include "record/monitor/process_feed.h"
#include "record/outside/tick_follower.h"

namespace tickscope::internal {
namespace {

class LinuxRunMonitor final : public RunMonitor {
 public:
  LinuxRunMonitor(OutputFolder& folder, const RunFile& run)
      : folder_(folder),
        feed_(folder.path()),
        cpu_(folder.path(), run.started_ms),
        ticks_(folder.path(), run) {}

  std::chrono::milliseconds Look() override {
    for (const RecordedProcess& started : feed_.TakeNew()) {
      cpu_.Watch(started);
      ticks_.Watch(started);
      next_reading_ = 0;
    }
    const std::chrono::milliseconds pause = ticks_.Look();
    if (SteadyClockUs() >= next_reading_) {
      folder_.NoticeFullDisk();
      next_reading_ = SteadyClockUs() + std::chrono::microseconds(cpu_.Look()).count();
    }
    return std::min(pause, std::chrono::milliseconds(1 + (next_reading_ - SteadyClockUs()) / 1000));
  }

  void Finish(Notes& notes) override {
    ticks_.Finish();
    if (!ticks_.obstacle().empty()) {
      notes.Add("no-exact-stacks", ticks_.obstacle() +
                                       ", so only V8's log was recorded, in which warm code has no "
                                       "lines; `--all-lines` gives them");
    }
  }

 private:
  OutputFolder& folder_;
  ProcessFeed feed_;
  CpuMonitor cpu_;
  TickFollower ticks_;
  Micros next_reading_ = 0;
};

}  // namespace

std::unique_ptr<RunMonitor> StartRunMonitor(OutputFolder& folder, const RunFile& run) {
  return std::make_unique<LinuxRunMonitor>(folder, run);
}

}  // namespace tickscope::internal

#include "record/outside/followed_thread.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "os/clock.h"
#include "os/files/folders.h"
#include "run_folder/run_file.h"

namespace tickscope::internal {

FollowedThread::FollowedThread(ProcessProbe& probe, const SampleFileHeader& header,
                               std::unique_ptr<PerfRing> ring)
    : header_(header),
      ring_(std::move(ring)),
      file_(probe, header, /*keeps_source=*/false),
      armed_ms_(WallClockMs()) {
  file_.batch().role = is_main() ? ThreadRole::kMain : ThreadRole::kWorker;
}

bool FollowedThread::Drain() {
  const bool has_news = ring_->HasNews();
  ring_->Drain([&](const PerfEvent& event) {
    if (const auto snapshot =
            event.kind == PerfEvent::Kind::kSample ? BeforeSignal(event.snapshot) : std::nullopt)
      Add(event.time_us, *snapshot);
  });
  return has_news;
}

void FollowedThread::Write(const std::string& folder, int64_t started_ms) {
  constexpr size_t kMostWaiting = 20'000;
  std::vector<StoredTick>& ticks = file_.batch().ticks;
  if (ticks.empty()) return;
  if (!file_.exists()) FindLog(folder, started_ms);
  if (!file_.exists()) {
    if (ticks.size() > kMostWaiting) throw Error("a thread has no log");
    return;
  }
  for (StoredTick& tick : ticks) tick.time = std::max<Micros>(0, tick.time - zero_);
  file_.Write();
}

void FollowedThread::Add(Micros time, const ThreadSnapshot& snapshot) {
  constexpr uint64_t kRootRegisterBias =
      128;  // Generated code keeps r13 this far into its isolate.
  const auto [walked, stack] = file_.Walk(snapshot, time);
  file_.batch().ticks.push_back({time, stack, walked.state, snapshot.registers[kRip]});
  const FunctionKind running = file_.profile().FunctionOf(walked.frames.front()).kind;
  if (running == FunctionKind::kJs || running == FunctionKind::kBuiltin)
    isolate_ = snapshot.registers[kR13] - kRootRegisterBias;
}

// The main thread's log is the process's first. A worker's has its isolate's address in its name,
// and is the latest such, because a worker may get the address of one that has ended.
void FollowedThread::FindLog(const std::string& folder, int64_t started_ms) {
  std::map<int64_t, std::string> logs;
  const std::string start = is_main() ? "isolate-" : fmt::format("isolate-{:#x}-", isolate_);
  for (const std::string& name : NamesIn(folder)) {
    const std::optional<RecordedName> log =
        name.starts_with(start) ? ParseRecordedName(name) : std::nullopt;
    if (log && log->process_id == header_.process_id && log->opened_ms >= started_ms &&
        log->opened_ms <= (is_main() ? INT64_MAX : armed_ms_))
      logs[log->opened_ms] = name;
  }
  if (logs.empty()) return;
  const auto& [opened_ms, name] = is_main() ? *logs.begin() : *logs.rbegin();
  zero_ = SteadyClockUsAt(opened_ms);
  file_.Create(PathIn(folder, ExactStacksName(name)), zero_);
}

}  // namespace tickscope::internal

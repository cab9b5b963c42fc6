#include "record/outside/tick_follower.h"

#include <algorithm>

#include "os/clock.h"
#include "os/inspect/live_process.h"
#include "record/attach/node_process.h"
#include "record/monitor/schedule.h"
#include "record/monitor/thread_names.h"
#include "record/outside/followed_thread.h"
#include "record/outside/thread_list.h"

namespace tickscope::internal {

class TickFollower::Process {
 public:
  Process(TickFollower& run, const RecordedProcess& listed)
      : run_(run), id_(listed.process_id), started_ms_(listed.started_ms), list_(id_) {}

  // Returns false once there is nothing more to do. Throws Error if the process cannot be followed.
  bool Look(Micros now) {
    constexpr Micros kListPeriod = 10'000;
    // A process is listed before it becomes Node.
    if (!probe_ && !HasStartedV8(id_)) return LivingParentOf(id_).has_value();
    if (!probe_) Open();
    for (auto& [thread_id, thread] : threads_) {
      if (thread->Drain()) run_.last_news_ = now;
    }
    if (listing_.IsDue(now, kListPeriod) && !UpdateThreads(now)) return false;
    if (writing_.IsDue(now, ThreadFile::kWritePeriod))
      std::erase_if(threads_, [&](const auto& entry) { return !Write(*entry.second); });
    return true;
  }

  void Finish() {
    for (auto& [thread_id, thread] : threads_) Finish(*thread);
  }

 private:
  void Open() {
    if (const std::string cause = WhyMemoryIsClosed(id_); !cause.empty())
      throw Error("tickscope may not read the process's memory");
    probe_ = std::make_unique<ProcessProbe>(OpenProcessImage(id_), run_.binaries_);
    handler_ = probe_->FindTickHandler();
    if (handler_ == 0) throw Error("its Node lacks the symbol of V8's signal handler");
    if (const std::error_code error = Arm(id_))
      throw Error("perf_event_open is refused ({})", error.message());
  }

  std::error_code Arm(int64_t thread_id) {
    std::error_code error;
    if (auto ring =
            PerfRing::Open(thread_id, {.breakpoint = handler_}, PerfRing::DeepRingBytes(), error)) {
      const SampleFileHeader header{id_, thread_id, run_.options_.interval_us,
                                    SampleTrigger::kV8Tick, probe_->v8_version()};
      threads_[thread_id] = std::make_unique<FollowedThread>(*probe_, header, std::move(ring));
    }
    return error;
  }

  // A breakpoint makes each switch to its thread a little slower, so only workers get one. A worker
  // is known by writing V8's builtins to its log as soon as it starts.
  bool UpdateThreads(Micros now) {
    constexpr int64_t kFewestLogBytes = 32 << 10;
    constexpr Micros kLongestStart = 2'000'000;
    if (!list_.Update()) return false;
    for (const int64_t ended : list_.ended()) {
      if (const auto thread = threads_.extract(ended)) Finish(*thread.mapped());
    }
    for (const ProcThread& thread : list_.started()) {
      if (thread.id != id_) newcomers_.emplace_back(thread, now);
    }
    std::erase_if(newcomers_, [&](const auto& newcomer) {
      const auto& [thread, since] = newcomer;
      if (thread.BytesWritten() < kFewestLogBytes) return now - since > kLongestStart;
      if (const std::string name = thread.Name();
          name != kTickWriterName && name != kPoolThreadName)
        Arm(thread.id);
      return true;
    });
    return true;
  }

  // If the disk is full, so are the logs, and the recorder says so.
  bool Write(FollowedThread& thread) const {
    try {
      thread.Write(run_.folder_, started_ms_);
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  void Finish(FollowedThread& thread) const {
    thread.Drain();
    Write(thread);
  }

  TickFollower& run_;
  int64_t id_;
  int64_t started_ms_;
  ThreadList list_;
  std::unique_ptr<ProcessProbe> probe_;
  uint64_t handler_ = 0;
  std::map<int64_t, std::unique_ptr<FollowedThread>> threads_;
  std::vector<std::pair<ProcThread, Micros>>
      newcomers_;  // Each with the time at which it was found.
  Schedule listing_;
  Schedule writing_;
};

TickFollower::TickFollower(std::string folder, const RunFile& run)
    : folder_(std::move(folder)),
      options_(run.options),
      zero_(SteadyClockUsAt(run.started_ms)),
      last_news_(zero_) {}

TickFollower::~TickFollower() = default;

// `bytecode` needs the offsets in the log's own frames.
void TickFollower::Watch(const RecordedProcess& process) {
  if (!process.has_pool() || process.is_launcher || options_.bytecode || !options_.exact_stacks)
    return;
  std::unique_ptr<Process>& followed = processes_[process.process_id];
  if (followed) followed->Finish();
  followed = std::make_unique<Process>(*this, process);
  last_news_ = SteadyClockUs();
}

// A ring holds at least 32 snapshots, and the objects that they point to may move at any time. So
// it is read often, unless the program has been asleep for a while.
std::chrono::milliseconds TickFollower::Look() {
  constexpr Micros kQuietTime = 2'000'000;
  // The margin covers the difference between the clocks.
  constexpr Micros kMargin = 100'000;
  const Micros now = SteadyClockUs();
  if (now - zero_ + kMargin < options_.window.start)
    return std::chrono::milliseconds(kMargin / 2000);
  const bool is_over = now - zero_ - kMargin > options_.window.end;
  for (auto at = processes_.begin(); at != processes_.end();) {
    bool goes_on = false;
    try {
      goes_on = !is_over && at->second->Look(now);
    } catch (const Error& error) {
      if (obstacle_.empty() && LivingParentOf(at->first)) obstacle_ = error.what();
    }
    if (!goes_on) at->second->Finish();
    at = goes_on ? std::next(at) : processes_.erase(at);
  }
  if (processes_.empty()) return std::chrono::milliseconds(is_over ? 1000 : 20);
  const Micros intervals = now - last_news_ > kQuietTime ? 16 : 8;
  return std::chrono::milliseconds(
      std::clamp<Micros>(intervals * options_.interval_us / 1000, 1, 20));
}

void TickFollower::Finish() {
  for (auto& [process_id, process] : processes_) process->Finish();
  processes_.clear();
}

}  // namespace tickscope::internal

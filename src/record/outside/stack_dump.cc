#include "record/outside/stack_dump.h"

#include <fmt/core.h>

#include <thread>

#include "model/build/merge.h"
#include "model/build/thread_builder.h"
#include "os/clock.h"
#include "os/inspect/perf_ring.h"
#include "os/inspect/thread_stop.h"
#include "os/process/proc_files.h"
#include "probe/stack_walker.h"
#include "record/outside/open_probe.h"
#include "record/outside/sleeper.h"

namespace tickscope::internal {
namespace {

class ThreadDumper {
 public:
  ThreadDumper(ProcessProbe& probe, int64_t process_id, int64_t thread_id)
      : probe_(probe),
        process_id_(process_id),
        thread_id_(thread_id),
        waits_(process_id, thread_id),
        walker_(probe) {}

  // Nothing for a thread that has ended, or that runs no JavaScript.
  std::optional<Profile> Dump() && {
    constexpr int kMostTries = 20;
    for (int tries = 0; tries < kMostTries && !(best_ && IsSound(*best_)); ++tries) {
      const std::optional<ThreadWait> wait = waits_.Read();
      if (!wait) break;
      if (tries > 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
      Try(*wait, /*may_wake=*/tries >= kMostTries / 2);
    }
    const bool is_main = thread_id_ == process_id_;
    if (!best_ && is_main) {
      throw Error("process {}: {}", process_id_,
                  error_ ? fmt::format("ptrace and perf are both refused ({}); use sudo, and in a "
                                       "container add the capability SYS_PTRACE",
                                       error_.message())
                         : "it has ended");
    }
    if (!best_ || !(is_main || best_->has_script || best_->role == ThreadRole::kWorker))
      return std::nullopt;
    return Finish(is_main ? ThreadRole::kMain : ThreadRole::kWorker);
  }

 private:
  static bool IsSound(const WalkedStack& stack) { return stack.is_whole && !stack.has_unreadable; }

  // A sleeping thread is left asleep, unless its stack cannot be walked without its registers.
  void Try(const ThreadWait& wait, bool may_wake) {
    const bool stays_asleep =
        wait.is_asleep && !(may_wake && (thread_id_ == process_id_ ||
                                         (best_ && best_->has_script) || wait.system_call < 0));
    const auto snapshot = stays_asleep ? CopySleeper(waits_, wait, probe_.image(), buffer_)
                                       : StopAndCopy(thread_id_, probe_.image(), buffer_, error_);
    if (snapshot) return Consider(*snapshot, wait.is_asleep && wait.awaits_work());
    if (wait.is_asleep) return;
    std::error_code ignored;
    if (!ring_)
      ring_ = PerfRing::Open(thread_id_, {.interval_us = 500}, PerfRing::DeepRingBytes(), ignored);
    if (!ring_) return;
    ring_->Drain([&](const PerfEvent& event) {
      if (event.kind == PerfEvent::Kind::kSample) Consider(event.snapshot, false);
    });
  }

  void Consider(const ThreadSnapshot& snapshot, bool awaits_work) {
    const WalkedStack& walked = walker_.Walk(snapshot, SteadyClockUs());
    if (best_ &&
        (IsSound(*best_) || (!IsSound(walked) && walked.frames.size() <= best_->frames.size())))
      return;
    best_ = walked;
    if (awaits_work && !walked.has_script && walked.state != VmState::kGc)
      best_->state = VmState::kIdle;
  }

  Profile Finish(ThreadRole role) {
    ProfileBuilder& builder = walker_.builder();
    ThreadBuilder thread(builder, fmt::format("process {}", process_id_));
    thread.thread().name =
        role == ThreadRole::kMain ? "main" : fmt::format("worker {}", thread_id_);
    thread.thread().role = role;
    thread.thread().process_id = process_id_;
    thread.AddTick({.stack = best_->InternIn(builder.profile().stacks), .state = best_->state});
    std::move(thread).Finish({});
    return std::move(builder).Finish();
  }

  ProcessProbe& probe_;
  int64_t process_id_;
  int64_t thread_id_;
  WaitReader waits_;
  StackWalker walker_;
  std::string buffer_ = std::string(size_t{1} << 20, '\0');  // As much as V8 lets a stack take.
  std::unique_ptr<PerfRing> ring_;
  std::error_code error_;
  std::optional<WalkedStack> best_;
};

}  // namespace

Profile DumpStacks(int64_t process_id) {
  BinaryCache binaries;
  const std::unique_ptr<ProcessProbe> probe = OpenProbe(process_id, binaries);
  ProfileMerger merger(ProfileMerger::EqualCode::kShared);
  for (const ProcThread& thread : ProcThread::AllOf(process_id)) {
    if (std::optional<Profile> part = ThreadDumper(*probe, process_id, thread.id).Dump())
      merger.Add(std::move(*part));
  }
  return std::move(merger).Finish();
}

}  // namespace tickscope::internal

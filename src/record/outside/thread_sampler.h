#pragma once

#include <memory>
#include <optional>
#include <string>

#include "os/inspect/live_process.h"
#include "os/inspect/perf_ring.h"
#include "os/process/proc_files.h"
#include "probe/event_loop.h"
#include "record/attach/process_recorder.h"
#include "record/outside/thread_file.h"
#include "record/outside/tick_clock.h"

namespace tickscope::internal {

// Samples one thread of a process that tickscope has attached to. A running thread is sampled by
// perf or by ptrace. A sleeping one is looked at through /proc, which does not wake it.
class ThreadSampler {
 public:
  // What the threads of one process share. It outlives them.
  struct Shared {
    ProcessProbe& probe;
    const RecorderContext& context;
    int64_t process_id = 0;
    SampleTrigger trigger = SampleTrigger::kPerf;
    std::string stack_buffer;
    Micros last_blocked = 0;  // When a blocking call was last seen, on SteadyClockUs().
    bool has_thread_without_ring = false;  // It is sampled by ptrace, although `trigger` is perf.
  };

  // The thread's clock starts at `opened_ms`, on WallClockMs().
  ThreadSampler(Shared& shared, ProcThread thread, int64_t opened_ms);

  // Why the thread cannot be sampled while it runs, if it cannot. That time is then unsampled.
  std::error_code error() const { return error_; }
  ThreadRole role() const { return role_; }
  const ProcThread& thread() const { return thread_; }

  // Call every few milliseconds.
  void Look();

  // Puts what has been collected into the thread's file. A thread that has only slept gets none,
  // unless it is the main thread. Throws Error.
  void Write(bool is_last);

 private:
  enum class Activity : uint8_t {
    kUnknown,
    kRunning,
    kQueued,
    kAsleep,  // For a reason that has not been looked into.
    kIdle,
    kBlocked,
  };

  Micros Now() const;
  void OpenRing();
  void LookByPerf(Micros now);
  void LookByPtrace(Micros now);
  void Take(const PerfEvent& event);
  void PassTime(Micros until);
  void AddSample(const ThreadSnapshot& snapshot);
  void AddTick(const StoredTick& tick);
  ThreadFile::Walked Walk(const ThreadSnapshot& snapshot, Micros time);
  Activity Examine(const ThreadWait& wait);
  void FollowLoop(Micros now);

  Shared& shared_;
  ProcThread thread_;
  int64_t opened_ms_;
  Micros zero_;  // On SteadyClockUs().
  ThreadRole role_;
  WaitReader waits_;
  SampleTrigger trigger_ = shared_.trigger;
  std::unique_ptr<PerfRing> ring_;
  ThreadRole role_of_ring_ = ThreadRole::kMain;
  std::error_code error_;
  ThreadFile file_;
  TickClock clock_;
  bool has_worked_ = false;

  Activity activity_ = Activity::kUnknown;
  StoredTick blocked_tick_;     // For Activity::kBlocked.
  ThreadWait usual_wait_;       // Where it was last found idle.
  bool is_collecting_ = false;  // The last sample was of a garbage collection.
  uint64_t stack_pointer_ = 0;  // The latest that was seen.

  std::optional<EventLoop> loop_;
  EventLoop::Reading loop_reading_;
  bool has_loop_moved_ = false;  // It has turned or waited since the last look.
  Micros last_loop_reading_ = 0;
  Micros next_loop_search_ = 0;
};

}  // namespace tickscope::internal

#include "record/outside/thread_sampler.h"

#include <fmt/core.h>

#include <algorithm>

#include "os/clock.h"
#include "os/inspect/thread_stop.h"
#include "record/monitor/thread_names.h"
#include "record/outside/sleeper.h"
#include "run_folder/run_file.h"

namespace tickscope::internal {
namespace {

// Names are only a start. Before Node 24 a worker has none, and before Node 22 the pool has none.
ThreadRole RoleByName(const ProcThread& thread, int64_t process_id) {
  if (thread.id == process_id) return ThreadRole::kMain;
  return thread.Name() == kPoolThreadName ? ThreadRole::kPool : ThreadRole::kHelper;
}

}  // namespace

ThreadSampler::ThreadSampler(Shared& shared, ProcThread thread, int64_t opened_ms)
    : shared_(shared),
      thread_(std::move(thread)),
      opened_ms_(opened_ms),
      zero_(SteadyClockUsAt(opened_ms)),
      role_(RoleByName(thread_, shared.process_id)),
      waits_(shared.process_id, thread_.id),
      file_(shared.probe,
            {shared.process_id, thread_.id, shared.context.interval, shared.trigger,
             shared.probe.v8_version()},
            shared.context.keeps_source),
      clock_(shared.context.interval, [this](const StoredTick& tick) { AddTick(tick); }) {
  if (shared.trigger == SampleTrigger::kPerf) OpenRing();
}

Micros ThreadSampler::Now() const { return SteadyClockUs() - zero_; }

// JavaScript makes deep stacks. Other threads get less, because a user may lock only so much
// memory.
void ThreadSampler::OpenRing() {
  ring_.reset();
  ring_ = PerfRing::Open(
      thread_.id, {.interval_us = shared_.context.interval},
      RunsScripts(role_) ? PerfRing::DeepRingBytes() : PerfRing::kShallowRingBytes, error_);
  // A smaller ring would cut most stacks of JavaScript short.
  const bool is_too_small =
      ring_ && RunsScripts(role_) && ring_->bytes() < PerfRing::kShallowRingBytes;
  if (is_too_small || error_ == std::errc::not_enough_memory) {
    ring_.reset();
    error_ = {};
    trigger_ = SampleTrigger::kPtrace;
    shared_.has_thread_without_ring = true;
    shared_.context.notes.Add(
        "locked-memory",
        "`ulimit -l` left no memory for perf's buffers of some threads, so ptrace "
        "was used for those, which stops a thread for a moment at each sample");
  }
  role_of_ring_ = role_;
  activity_ = Activity::kUnknown;
}

void ThreadSampler::Look() {
  const Micros now = Now();
  if (RunsScripts(role_)) FollowLoop(now);
  trigger_ == SampleTrigger::kPerf ? LookByPerf(now) : LookByPtrace(now);
}

void ThreadSampler::LookByPerf(Micros now) {
  if (ring_) ring_->Drain([&](const PerfEvent& event) { Take(event); });
  if (!ring_ || activity_ == Activity::kAsleep || activity_ == Activity::kUnknown) {
    const std::optional<ThreadWait> wait = waits_.Read();
    const Activity found = wait && wait->is_asleep ? Examine(*wait) : Activity::kUnknown;
    // If the thread has woken meanwhile, what was found may belong to a later sleep.
    if (!ring_ || (found != Activity::kUnknown && !ring_->HasNews())) activity_ = found;
  }
  PassTime(now);
  if (ring_ && RunsScripts(role_) != RunsScripts(role_of_ring_)) OpenRing();
}

void ThreadSampler::Take(const PerfEvent& event) {
  using enum PerfEvent::Kind;
  if (event.kind == kLost) activity_ = Activity::kUnknown;
  PassTime(event.time_us - zero_);
  if (event.kind == kSample) AddSample(event.snapshot);
  if (event.kind == kSample || event.kind == kResumed) activity_ = Activity::kRunning;
  if (event.kind == kSlept) activity_ = Activity::kAsleep;
  if (event.kind == kPreempted) activity_ = Activity::kQueued;
}

// What the thread does now is taken for what it has done since the last look, unless that was late.
void ThreadSampler::LookByPtrace(Micros now) {
  const Micros interval = shared_.context.interval;
  const std::optional<ThreadWait> wait = waits_.Read();
  const Activity before = activity_;
  activity_ = !wait ? Activity::kUnknown : wait->is_asleep ? Examine(*wait) : Activity::kRunning;
  if (before != activity_ || activity_ == Activity::kRunning)
    clock_.Skip(now - 2 * LookPeriod(interval));
  if (activity_ != Activity::kRunning) return PassTime(now);
  if (clock_.Run(now) < interval * 3 / 4) return;
  if (const auto snapshot =
          StopAndCopy(thread_.id, shared_.probe.image(), shared_.stack_buffer, error_))
    AddSample(*snapshot);
}

void ThreadSampler::PassTime(Micros until) {
  const Micros interval = shared_.context.interval;
  switch (activity_) {
    case Activity::kUnknown:
    case Activity::kQueued:
      return clock_.Skip(until);
    case Activity::kIdle:
      return clock_.Idle(until);
    case Activity::kBlocked:
      return clock_.Block(until, blocked_tick_);
    case Activity::kAsleep: {
      // The sleep was too short to look into. An event loop that neither turned nor waited
      // meanwhile shows that it was within a callback.
      const bool is_within_work =
          RunsScripts(role_) && (is_collecting_ || (loop_ && !has_loop_moved_));
      return is_within_work ? clock_.Block(until, std::nullopt) : clock_.Idle(until);
    }
    case Activity::kRunning:
      // Without root's rights, perf drops the samples that fall into the kernel.
      while (clock_.Run(until) > interval * 3 / 2 && !ring_->sees_kernel())
        clock_.MakeUpFor({.stack = file_.MarkerStack(FunctionKind::kMarker, kKernelName),
                          .state = VmState::kExternal});
  }
}

ThreadFile::Walked ThreadSampler::Walk(const ThreadSnapshot& snapshot, Micros time) {
  const ThreadFile::Walked walked = file_.Walk(snapshot, zero_ + time);
  stack_pointer_ = snapshot.registers[kRsp];
  if (role_ != ThreadRole::kMain)
    role_ = walked.stack.has_script ? ThreadRole::kWorker : walked.stack.role.value_or(role_);
  return walked;
}

void ThreadSampler::AddSample(const ThreadSnapshot& snapshot) {
  const auto [walked, stack] = Walk(snapshot, clock_.now());
  is_collecting_ = walked.state == VmState::kGc;
  clock_.Sample({.stack = stack, .state = walked.state});
}

void ThreadSampler::AddTick(const StoredTick& tick) {
  file_.batch().ticks.push_back(tick);
  has_worked_ |= tick.state != VmState::kIdle;
  if (IsBusy(tick.state) && shared_.context.on_busy_tick)
    shared_.context.on_busy_tick(file_.profile(), tick.stack);
}

// Finds out whether a sleeping thread waits for work or is blocked in the middle of some.
ThreadSampler::Activity ThreadSampler::Examine(const ThreadWait& wait) {
  if (wait.is_at(usual_wait_) && !(loop_ && !loop_reading_.is_waiting)) return Activity::kIdle;
  const std::optional<ThreadSnapshot> snapshot =
      CopySleeper(waits_, wait, shared_.probe.image(), shared_.stack_buffer);
  if (!snapshot) return activity_ == Activity::kUnknown ? activity_ : Activity::kAsleep;
  const auto [walked, stack] = Walk(*snapshot, Now());
  bool is_idle = role_ == ThreadRole::kHelper || (wait.awaits_work() && !walked.has_script);
  if (RunsScripts(role_) && walked.state == VmState::kGc) is_idle = false;
  // A stack that could not be walked may hide a script, but then the loop is not waiting.
  if (loop_ && !walked.is_whole && !loop_reading_.is_waiting) is_idle = false;
  if (is_idle) {
    usual_wait_ = wait;
    return Activity::kIdle;
  }
  if (walked.state != VmState::kGc) shared_.last_blocked = SteadyClockUs();
  blocked_tick_ = {.stack = stack, .state = walked.state};
  return Activity::kBlocked;
}

// Notes a turn whenever the loop's counter has moved. If this look is late, several turns may have
// passed unseen, and they are spread evenly so that the delay does not appear as a stall.
void ThreadSampler::FollowLoop(Micros now) {
  constexpr Micros kFirstSearchPause = 50'000;
  const ProcessImage& image = shared_.probe.image();
  std::vector<Micros>& turns = file_.batch().loop_turns;
  if (!loop_ && stack_pointer_ != 0 && now >= next_loop_search_) {
    next_loop_search_ = 2 * now + kFirstSearchPause;
    loop_ = EventLoop::Find(image, stack_pointer_, shared_.probe.space().EndOfStack(stack_pointer_),
                            role_ == ThreadRole::kWorker);
    if (loop_) {
      loop_reading_ = loop_->Read(image).value_or(EventLoop::Reading());
      last_loop_reading_ = now;
      // So soon after the start, the recording's own start stands in for the turn before.
      turns.push_back(now < kFirstSearchPause ? 0 : now);
    }
  }
  const std::optional<EventLoop::Reading> reading = loop_ ? loop_->Read(image) : std::nullopt;
  if (!reading) return loop_.reset();
  const Micros elapsed = now - std::exchange(last_loop_reading_, now);
  const auto count = static_cast<Micros>(std::min<uint64_t>(reading->turns - loop_reading_.turns,
                                                            std::max<Micros>(1, elapsed / 2000)));
  for (Micros later = count - 1; later >= 0; --later)
    turns.push_back(now - later * elapsed / count);
  has_loop_moved_ = count > 0 || reading->is_waiting || loop_reading_.is_waiting;
  loop_reading_ = *reading;
}

void ThreadSampler::Write(bool is_last) {
  // A stall that is still going on ends with the recording.
  if (is_last && loop_) file_.batch().loop_turns.push_back(clock_.now());
  if (!file_.exists()) {
    if (!has_worked_ && role_ != ThreadRole::kMain) return;
    file_.Create(PathIn(shared_.context.folder,
                        fmt::format("{}.{}{}", RecordedStem({shared_.process_id, opened_ms_}),
                                    thread_.id, kSampleFileEnding)));
  }
  if (is_last || activity_ == Activity::kIdle) clock_.SettleIdle();
  // A new thread sets its name a moment late.
  if (role_ == ThreadRole::kHelper) role_ = RoleByName(thread_, shared_.process_id);
  if (role_ == ThreadRole::kHelper || role_ == ThreadRole::kWorker) {
    if (std::string name = thread_.Name(); !name.empty())
      file_.batch().thread_name = std::move(name);
  }
  file_.batch().role = role_;
  file_.Write();
  if (activity_ == Activity::kBlocked)
    activity_ = Activity::kUnknown;  // Its stack's id may be gone.
}

}  // namespace tickscope::internal

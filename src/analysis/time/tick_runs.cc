#include "analysis/time/tick_runs.h"

#include <algorithm>
#include <optional>

#include "model/build/silences.h"
#include "model/time_range.h"

namespace tickscope::internal {
namespace {

// The outermost calls from the embedder into JavaScript, if V8's timers were logged, or else the
// tasks that a browser's trace lists.
std::vector<TimeRange> OutermostExecutions(const Profile& profile, const Thread& thread) {
  std::vector<TimeRange> spans;
  size_t depth = 0;
  for (const Event& event : thread.events) {
    const std::string_view name = profile.strings[event.name];
    if (name != "V8.Execute" && name != kTaskTimerName) continue;
    if (event.kind == Event::Kind::kTimerStart && depth++ == 0)
      spans.push_back({.start = event.time});
    if (event.kind == Event::Kind::kTimerEnd && depth > 0 && --depth == 0)
      spans.back().end = event.time;
  }
  return spans;
}

// Cuts one thread's ticks into runs. It goes through the ticks in order, and adds each to the open
// run unless one of these closes the run first:
// 1. The tick is in the event loop itself (IsInEventLoop).
// 2. The sampler was silenced for so long that the loop may have turned.
// 3. The tick shows that the loop turned since the previous one (ReturnedBefore).
//
// A "root" is a stack's outermost script function, and a "callback" is its outermost function from
// outside the runtime (see StackEntries). An "execution" is the index of a span from
// OutermostExecutions().
class RunCutter {
 public:
  RunCutter(const Profile& profile, const StackEntries& entries, ThreadId id)
      : profile_(profile),
        entries_(entries),
        id_(id),
        thread_(profile.threads[id]),
        samples_(thread_.samples),
        executions_(OutermostExecutions(profile, thread_)) {
    MeasureBootstrap();
  }

  std::vector<BusyRun> Cut() {
    std::vector<BusyRun> runs;
    const auto close = [&] {
      if (!run_) return;
      if (2 * run_->in_slices > run_->sampled && !run_->span.is_startup)
        run_->span.slice = entries_.FunctionAt(run_->callback);
      run_->span.is_mostly_bridged = run_->bridged > run_->sampled && !run_->span.is_startup;
      runs.push_back(run_->span);
      run_.reset();
    };
    for (size_t i = 0; i < samples_.size(); ++i) {
      const bool is_booting = i < bootstrap_ticks_;
      const size_t execution = ExecutionAt(samples_[i].time);
      if (!is_booting && execution == kOutside && IsInEventLoop(samples_[i])) {
        close();
        continue;
      }
      if (run_ && (GapsBefore(i, Gap::Kind::kSilenced) > kLateIntervals * thread_.interval ||
                   (!is_booting && ReturnedBefore(i, execution)))) {
        close();
      }
      Add(i, execution);
    }
    close();
    return runs;
  }

 private:
  using Role = StackEntries::Role;
  static constexpr size_t kOutside = SIZE_MAX;  // In no execution, or timers were not logged.

  struct OpenRun {
    BusyRun span;
    Micros sampled = 0;    // The total weight of its ticks.
    Micros in_slices = 0;  // The part of `sampled` for which CouldBeSlice() holds.
    Micros bridged = 0;    // Gaps that count as idle, but were taken for sampler delays.
    size_t execution = kOutside;
    StackId stack = StackTree::kRoot;     // The latest stack that was walked to its root.
    StackId callback = StackTree::kRoot;  // The latest callback seen.
    bool callback_returned = false;       // A later tick showed that `callback` had returned.
  };

  // Finds the ticks of the runtime's bootstrap, and the longest gap between them. Until the
  // runtime's main script ends there is no event loop to wait in, so such a gap must be a delay of
  // the sampler, and shows how loaded the machine was.
  void MeasureBootstrap() {
    Micros longest = 0;
    bool has_run_script = false;  // From V8 14, an isolate is idle while it is being set up.
    for (size_t i = 0; i < samples_.size(); ++i) {
      if (has_run_script && samples_[i].state == VmState::kIdle) break;
      has_run_script |= entries_[samples_[i].stack].root != kNo<FunctionId>;
      if (i > 0) longest = std::max(longest, samples_[i].time - samples_[i - 1].time);
      if (!HasRoot(samples_[i].stack, Role::kBootstrap)) continue;
      bootstrap_ticks_ = i + 1;
      known_delay_ = longest;
    }
  }

  bool HasRoot(StackId stack, Role role) const {
    const FunctionId root = entries_[stack].root;
    return root != kNo<FunctionId> && entries_.RoleOf(root) == role;
  }

  // Whether the stack is a promise job or a next-tick callback. Node enters JavaScript through its
  // own functions except to run a promise job, so a root in the program's code means a job too.
  // That rule is used only if Node's bootstrap was seen.
  bool IsJob(StackId stack) const {
    return HasRoot(stack, Role::kJobQueue) ||
           (bootstrap_ticks_ > 0 &&
            (HasRoot(stack, Role::kUser) || HasRoot(stack, Role::kTopLevel)));
  }

  // Whether the stack may be a slice of work that yields to the loop through setImmediate(),
  // directly or by awaiting it. On Deno any stack may be, because its stacks do not tell such a job
  // from other callbacks.
  bool CouldBeSlice(StackId stack) const {
    return HasRoot(stack, Role::kImmediates) || IsJob(stack) || thread_.runtime == "deno";
  }

  // The execution that holds `time`, or kOutside. Calls must come in order of time.
  size_t ExecutionAt(Micros time) {
    while (next_execution_ < executions_.size() && executions_[next_execution_].end < time)
      ++next_execution_;
    return next_execution_ < executions_.size() && executions_[next_execution_].Contains(time)
               ? next_execution_
               : kOutside;
  }

  // Whether the sample shows the thread back in the event loop. A stack without JavaScript is not
  // enough, because collections, compilations and failed stack walks have none either.
  bool IsInEventLoop(const Sample& sample) const {
    if (sample.state == VmState::kIdle) return true;
    if (sample.state != VmState::kExternal && sample.state != VmState::kOther) return false;
    if (sample.in_callback || profile_.stacks.parent(sample.stack) != StackTree::kRoot)
      return false;
    const Frame& leaf = profile_.FrameOf(sample.stack);
    const FunctionKind kind = profile_.functions[profile_.code[leaf.code].function].kind;
    if (kind == FunctionKind::kUnknown) return leaf.offset != 0;
    return kind == FunctionKind::kNative || kind == FunctionKind::kLibrary ||
           kind == FunctionKind::kMarker;
  }

  // Whether the thread went back to the event loop between the open run's last tick and tick `i`.
  // V8's timers settle that if both ticks lie in an execution. Otherwise the signs are a wait, a
  // new root, the end of an HTTP response, or a second call of the same callback.
  bool ReturnedBefore(size_t i, size_t execution) {
    if (execution != kOutside && run_->execution != kOutside) return execution != run_->execution;
    // No idle tick ended this gap, or the run would be closed. It counts as idle only because this
    // engine does not mark waits, so it may really be a delay of the sampler.
    if (const Micros wait = GapsBefore(i, Gap::Kind::kIdle); wait > 0) {
      if (!IsSamplerDelay(i, wait)) return true;
      run_->bridged += wait;
    }
    const StackId stack = samples_[i].stack;
    if (run_->stack == StackTree::kRoot || !ReachesRoot(i) || IsJob(stack)) return false;
    if (entries_[stack].root != entries_[run_->stack].root) return true;
    if (EndsResponse(run_->stack) && !EndsResponse(stack)) return true;
    const StackId callback = entries_[stack].callback;
    return run_->callback_returned && callback != StackTree::kRoot &&
           entries_.FunctionAt(callback) == entries_.FunctionAt(run_->callback);
  }

  // Whether the stack is in response.end(), called by a request handler. A saturated server spends
  // far longer writing responses than in the loop between requests, so leaving this call is often
  // the only sign of a turn that ticks can show.
  bool EndsResponse(StackId stack) const {
    return HasRoot(stack, Role::kHttpParser) && entries_.Holds(stack, Role::kResponseEnd);
  }

  // Whether the root of tick `i` can be trusted. V8's stack walk can end early, for example while a
  // frame is being built, and an inner function then looks like a new root. So a new root is
  // doubted if the run's last stack holds it, or if it is the only script frame and the next tick
  // does not confirm it.
  bool ReachesRoot(size_t i) const {
    const FunctionId root = entries_[samples_[i].stack].root;
    if (root == kNo<FunctionId>) return false;
    if (run_->stack == StackTree::kRoot || root == entries_[run_->stack].root) return true;
    if (entries_.Holds(run_->stack, root)) return false;
    const bool is_alone = entries_.FunctionAt(ScriptedPart(profile_, samples_[i].stack)) == root;
    return !is_alone || (i + 1 < samples_.size() && entries_[samples_[i + 1].stack].root == root);
  }

  // The length of the gaps of one kind between the open run and tick `i`.
  Micros GapsBefore(size_t i, Gap::Kind kind) {
    const std::vector<Gap>& gaps = thread_.gaps;
    while (next_gap_ < gaps.size() && gaps[next_gap_].end <= run_->span.end) ++next_gap_;
    Micros length = 0;
    for (size_t at = next_gap_; at < gaps.size() && gaps[at].end <= samples_[i].time; ++at)
      length += gaps[at].kind == kind ? gaps[at].length() : 0;
    return length;
  }

  // Whether the silence before tick `i` was a late sampler and not a wait. The same callback must
  // resume after it. A repeating timer does that too, so the silence must also be as short as the
  // sampler's known delays, or small compared with the work around it.
  bool IsSamplerDelay(size_t i, Micros silence) const {
    constexpr Micros kUsualDelayIntervals = 4;
    constexpr Micros kWorkPerSilence = 8;
    if (!ResumesAt(i)) return false;
    if (silence <= std::max(kUsualDelayIntervals * thread_.interval, 2 * known_delay_)) return true;
    const Micros wanted = (run_->bridged + silence) * kWorkPerSilence;
    Micros work = run_->sampled;
    for (size_t next = i; next < samples_.size() && work < wanted; ++next) {
      if (next > i &&
          samples_[next].time - samples_[next - 1].time > kUsualDelayIntervals * thread_.interval)
        break;
      work += thread_.interval;
    }
    return work >= wanted;
  }

  // Whether the first stack with a root, from tick `i` on, is in the same callback as the run's
  // last stack.
  bool ResumesAt(size_t i) const {
    if (samples_[i].state == VmState::kGc && samples_[i - 1].state == VmState::kGc) return true;
    constexpr size_t kLookAhead = 16;
    const size_t end = std::min(samples_.size(), i + kLookAhead);
    while (i < end && entries_[samples_[i].stack].root == kNo<FunctionId>) ++i;
    if (i == end) return !IsInEventLoop(samples_[i - 1]);
    const StackEntries::Entry before = entries_[run_->stack];
    const StackEntries::Entry after = entries_[samples_[i].stack];
    if (before.root != after.root) return false;
    return before.callback == StackTree::kRoot || after.callback == StackTree::kRoot ||
           entries_.FunctionAt(before.callback) == entries_.FunctionAt(after.callback);
  }

  // Adds tick `i` to the open run, and opens one if there is none.
  void Add(size_t i, size_t execution) {
    const Sample& sample = samples_[i];
    if (!run_) {
      const Micros earliest = std::min(sample.time, i > 0 ? samples_[i - 1].time : thread_.start);
      run_ = OpenRun{{id_, std::max(earliest, sample.time - thread_.interval), sample.time,
                      sample.time, i < bootstrap_ticks_}};
    }
    run_->span.end = std::max(run_->span.end, sample.time);
    run_->sampled += sample.amount;
    run_->execution = execution;
    if (!ReachesRoot(i)) return;
    run_->stack = sample.stack;
    run_->span.has_immediates |= HasRoot(sample.stack, Role::kImmediates);
    const StackId callback = entries_[sample.stack].callback;
    if (callback == StackTree::kRoot) {
      // Deno has no bootstrap script to recognise, so all before the program's code is start-up.
      run_->span.is_startup |= !has_run_program_ && thread_.runtime == "deno";
      run_->callback_returned = run_->callback_returned || HasLeftCallback(sample.stack);
      return;
    }
    has_run_program_ = true;
    run_->callback = callback;
    run_->callback_returned = false;
    if (executions_.empty() && CouldBeSlice(sample.stack)) run_->in_slices += sample.amount;
    // Top-level code is start-up, unless it is resuming after an `await`: the loop then calls it
    // like any other callback.
    if (entries_.RoleOf(entries_.FunctionAt(callback)) == Role::kTopLevel && !IsJob(sample.stack)) {
      run_->span.is_startup |= !has_served_;
    } else if (!run_->span.is_startup) {
      has_served_ = true;
    }
  }

  // Whether a stack without a callback shows that the run's callback has returned. The sampler can
  // miss the innermost frame, so the callback's caller must be gone as well.
  bool HasLeftCallback(StackId stack) const {
    if (run_->callback == StackTree::kRoot) return false;
    const StackId caller = ScriptedPart(profile_, profile_.stacks.parent(run_->callback));
    return caller != StackTree::kRoot && !entries_.Holds(stack, entries_.FunctionAt(caller));
  }

  const Profile& profile_;
  const StackEntries& entries_;
  ThreadId id_;
  const Thread& thread_;
  const std::vector<Sample>& samples_;
  std::vector<TimeRange> executions_;
  size_t bootstrap_ticks_ = 0;  // How many of the first ticks belong to the runtime's bootstrap.
  Micros known_delay_ = 0;      // The longest gap between those ticks.

  std::optional<OpenRun> run_;
  size_t next_execution_ = 0;
  size_t next_gap_ = 0;
  bool has_run_program_ = false;  // A tick has shown code from outside the runtime.
  bool has_served_ = false;       // The loop has called the program, so start-up is over.
};

}  // namespace

std::vector<BusyRun> CutTicksIntoRuns(const Profile& profile, const StackEntries& entries,
                                      ThreadId thread) {
  return RunCutter(profile, entries, thread).Cut();
}

}  // namespace tickscope::internal

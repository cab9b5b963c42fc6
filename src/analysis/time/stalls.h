#pragma once

#include <span>
#include <vector>

#include "analysis/time/busy_runs.h"
#include "view/view.h"

namespace tickscope::internal {

inline constexpr Micros kDefaultMinStall = 50'000;
// A stall's cause is unknown if more than this many tenths of it are silent.
inline constexpr int kMostSilentTenths = 9;
// A stall counts as a wait if more than this share of it is spent in Atomics.wait.
inline constexpr double kWaitingShare = 0.5;
// A function with a smaller share of a stall than this must not be presented as its whole cause.
inline constexpr double kTellingShare = 0.25;

// What a sample adds to a stall. The loop is blocked by a thread that sleeps in Atomics.wait as
// much as by one that computes.
inline Weight BlockingWeight(const ViewSample& sample) {
  const bool blocks = IsBusy(sample.state()) || sample.state() == VmState::kAtomicsWait;
  return blocks ? Weight{sample.row->amount, sample.ticks()} : Weight();
}

// Whether a gap adds to the silent part of a stall.
inline bool IsSilence(const Gap& gap) { return gap.kind != Gap::Kind::kBlocked; }

// A stretch in which the event loop could not turn, cut to the view's range. All of its ticks
// explain it, including those that the view's filter left out.
struct Stall {
  ThreadId thread{};
  Micros start = 0;
  Micros duration = 0;  // On the clock.
  bool is_startup = false;
  bool may_be_sliced = false;  // The loop may have turned in it, unseen. See BusyRun::slice.
  Micros silent = 0;           // The part of `duration` with no ticks.
  Weight total;                // Its busy ticks, and those in Atomics.wait.
  Weight gc;
  Weight waiting;   // In Atomics.wait.
  Weight selected;  // What passes the filter.

  // The function with most own time. With no JavaScript in the stall, the hottest native one. If
  // the stall has too few ticks to tell, the marker "(unsampled)".
  ViewFunctionId function{};
  Weight own;
  PathId stack{};  // The heaviest path that ends in `function`.

  LocationId hottest_line = kNo<LocationId>;  // Needs Detail::kLine, and logged positions.
  Weight line_own;

  Micros first_tick = 0;  // Its ticks are those from this time to end().

  Micros end() const { return start + duration; }
  bool has_known_cause() const { return 10 * silent <= kMostSilentTenths * duration; }
  bool is_mostly_waiting() const { return Share(waiting, total) > kWaitingShare; }
};

// Longest first. A stall of which the filter keeps no tick is left out.
std::vector<Stall> FindStalls(const View& view, Micros min_duration = kDefaultMinStall);

// The three longest for the summary, or fewer if `row_count` is lower and not 0. A worker that
// sleeps in Atomics.wait is not among them, since that is how pools of workers wait for tasks.
// `runs` are those of the view's threads, and may include short ones.
std::vector<Stall> LongestStalls(const View& view, std::span<const BusyRun> runs, size_t row_count);

}  // namespace tickscope::internal

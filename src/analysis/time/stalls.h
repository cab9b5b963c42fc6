#pragma once

#include <span>
#include <vector>

#include "analysis/time/busy_runs.h"
#include "view/view.h"

namespace tickscope::internal {

inline constexpr Micros kDefaultMinStall = 50'000;
// A stall's cause is unknown if more than this many tenths of it are silent.
inline constexpr int kMostSilentTenths = 9;
// With at least this many silent tenths, the user is told of them.
inline constexpr int kNotableSilentTenths = 1;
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

// A long stretch in which the event loop could not turn, clipped to the view's range. Its cause is
// worked out from all of its ticks, including those that the view's filter left out.
struct Stall {
  ThreadId thread{};
  Micros start = 0;
  Micros duration = 0;  // Wall time.
  bool is_startup = false;
  bool may_be_sliced = false;  // The loop may have turned unseen. See BusyRun::slice.
  Micros silent = 0;           // The part of `duration` with no ticks.
  Weight total;                // Its busy ticks, and those in Atomics.wait.
  Weight gc;
  Weight waiting;   // In Atomics.wait.
  Weight selected;  // The part of `total` that passes the filter.

  // The function with the most own time, or the hottest native function if no JavaScript ran. It is
  // the marker "(unsampled)" if the stall has too few ticks to tell.
  ViewFunctionId function{};
  Weight own;      // The own time of `function` within the stall.
  PathId stack{};  // The heaviest path that ends in `function`.

  LocationId hottest_line = kNo<LocationId>;  // Needs Detail::kLine, and logged positions.
  Weight line_own;

  Micros first_tick = 0;  // Its ticks are those from this time to end().

  Micros end() const { return start + duration; }
  bool has_known_cause() const { return 10 * silent <= kMostSilentTenths * duration; }
  bool is_notably_silent() const {
    return silent > 0 && 10 * silent >= kNotableSilentTenths * duration;
  }
  bool is_mostly_waiting() const { return Share(waiting, total) > kWaitingShare; }
};

// Returns the stalls of at least `min_duration`, longest first. A stall is left out if the filter
// drops all of its ticks.
std::vector<Stall> FindStalls(const View& view, Micros min_duration = kDefaultMinStall);

// Returns the stalls for the summary, longest first.
// Workers that sleep in Atomics.wait are left out, since that is how worker pools wait for tasks.
// `runs` are the busy runs of the view's threads, and may include short ones.
std::vector<Stall> LongestStalls(const View& view, std::span<const BusyRun> runs);

}  // namespace tickscope::internal

#pragma once

#include <span>
#include <vector>

#include "analysis/time/busy_runs.h"
#include "view/view.h"

namespace tickscope::internal {

inline constexpr Micros kDefaultMinStall = 50'000;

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

  Micros end() const { return start + duration; }
  bool has_known_cause() const { return 10 * silent <= 9 * duration; }
  bool is_mostly_waiting() const { return Share(waiting, total) > 0.5; }
};

// Longest first. A stall of which the filter keeps no tick is left out.
std::vector<Stall> FindStalls(const View& view, Micros min_duration = kDefaultMinStall);

// The three longest for the summary, or fewer if `row_count` is lower and not 0. A worker that
// sleeps in Atomics.wait is not among them, since that is how pools of workers wait for tasks.
// `runs` are those of the view's threads, and may include short ones.
std::vector<Stall> LongestStalls(const View& view, std::span<const BusyRun> runs, size_t row_count);

}  // namespace tickscope::internal

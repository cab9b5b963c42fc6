#pragma once

#include <vector>

#include "analysis/view.h"

namespace tickscope::internal {

inline constexpr Micros kDefaultMinStall = 50'000;

// A stretch in which the event loop did not turn. Its ends come from all ticks, cut to the view's
// range; its weights and names come from the view's samples.
struct Stall {
  ThreadId thread{};
  Micros start = 0;
  Micros duration = 0;  // On the clock.
  bool is_startup = false;
  Micros silent = 0;  // The part of `duration` in which the sampler was late.
  Weight total;
  Weight gc;

  // The function with most own time. With no JavaScript in the stall, the hottest native one.
  ViewFunctionId function{};
  Weight own;
  PathId stack{};  // The heaviest path that ends in `function`.

  LocationId hottest_line = kNo<LocationId>;  // Needs Detail::kLine, and logged positions.
  Weight line_own;

  Micros end() const { return start + duration; }
};

// Longest first. Stalls of which the view holds no busy sample are left out.
std::vector<Stall> FindStalls(const View& view, Micros min_duration = kDefaultMinStall);

// The three longest for the summary, or fewer if `row_count` is lower and not 0.
std::vector<Stall> LongestStalls(const View& view, size_t row_count);

}  // namespace tickscope::internal

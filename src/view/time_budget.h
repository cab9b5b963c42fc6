#pragma once

#include "model/thread.h"
#include "model/time_range.h"

namespace tickscope::internal {

// Accounts for the time in which threads were not busy, which percentages leave out. Busy, idle,
// unsampled and logging time add up to `thread_time`. A range selects whole ticks, so with a range
// the sum may be off by the ticks at its ends.
struct TimeBudget {
  Micros wall = 0;  // From first start to last end, or the longest thread's without a common clock.
  Micros thread_time = 0;  // This and the members below are sums over threads.
  Micros idle = 0;
  Micros unsampled = 0;
  Micros silenced = 0;  // The part of `unsampled` that a late sampler is not enough to explain.
  Micros logging = 0;

  // Adds another thread's budget. The clocks may differ, so `wall` becomes the longer of the two.
  void Add(const TimeBudget& other);
};

TimeBudget MeasureTime(const Thread& thread, TimeRange range);

}  // namespace tickscope::internal

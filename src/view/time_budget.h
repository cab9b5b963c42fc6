#pragma once

#include "model/thread.h"
#include "model/time_range.h"

namespace tickscope::internal {

// The time that is not busy, and so stays out of every percentage. With the busy time it adds up to
// `thread_time`. A range takes whole ticks, so there the sum may be off by the ticks at its ends.
struct TimeBudget {
  Micros wall = 0;         // From the first start to the last end; or the longest thread's.
  Micros thread_time = 0;  // This and the members below are sums over threads.
  Micros idle = 0;
  Micros unsampled = 0;
  Micros silenced = 0;  // The part of `unsampled` that a late sampler is not enough to explain.
  Micros logging = 0;

  // Adds another thread, whose clock need not be the same.
  void Add(const TimeBudget& other);
};

TimeBudget MeasureTime(const Thread& thread, TimeRange range);

}  // namespace tickscope::internal

#pragma once

#include <span>

#include "model/profile.h"
#include "model/time_range.h"

namespace tickscope::internal {

// The time that is not busy, and so stays out of every percentage.
struct TimeBudget {
  Micros wall = 0;  // Of the longest thread. The others are sums over threads.
  Micros idle = 0;
  Micros unsampled = 0;
  Micros logging = 0;
};

TimeBudget MeasureTime(const Profile& profile, std::span<const ThreadId> threads, TimeRange range);

}  // namespace tickscope::internal

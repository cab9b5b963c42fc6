#include "analysis/time_budget.h"

#include <algorithm>

namespace tickscope::internal {

TimeBudget MeasureTime(const Profile& profile, std::span<const ThreadId> threads, TimeRange range) {
  const auto overlap = [&](Micros start, Micros end) {
    start = std::max(start, range.start);
    end = std::min(end, range.end);
    return end > start ? end - start : 0;
  };
  TimeBudget budget;
  for (ThreadId id : threads) {
    const Thread& thread = profile.threads[id];
    budget.wall = std::max(budget.wall, overlap(thread.start, thread.end));
    for (const Gap& gap : thread.gaps)
      (gap.kind == Gap::Kind::kIdle ? budget.idle : budget.unsampled) +=
          overlap(gap.start, gap.end);
    for (const Sample& sample : thread.samples) {
      if (sample.state == VmState::kLogging && range.Contains(sample.time))
        budget.logging += sample.duration;
    }
  }
  return budget;
}

}  // namespace tickscope::internal

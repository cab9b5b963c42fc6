#include "view/time_budget.h"

#include <algorithm>

namespace tickscope::internal {

void TimeBudget::Add(const TimeBudget& other) {
  wall = std::max(wall, other.wall);
  thread_time += other.thread_time;
  idle += other.idle;
  unsampled += other.unsampled;
  silenced += other.silenced;
  logging += other.logging;
}

TimeBudget MeasureTime(const Thread& thread, TimeRange range) {
  constexpr Micros kLongestLateness = 100'000;
  const Micros wall = range.Overlap(thread.start, thread.end);
  TimeBudget budget{.wall = wall, .thread_time = wall};
  if (thread.merged) {
    budget.idle = thread.merged->idle;
    budget.unsampled = thread.merged->unsampled;
    budget.logging = thread.merged->logging;
  }
  for (const Gap& gap : thread.gaps) {
    const Micros length = range.Overlap(gap.start, gap.end);
    (gap.counts_as_idle() ? budget.idle : budget.unsampled) += length;
    if (gap.kind == Gap::Kind::kSilenced ||
        (gap.kind == Gap::Kind::kUnsampled && gap.length() > kLongestLateness + thread.interval))
      budget.silenced += length;
  }
  for (const Sample& sample : thread.samples) {
    if (sample.state == VmState::kLogging && range.Contains(sample.time))
      budget.logging += sample.amount;
  }
  return budget;
}

}  // namespace tickscope::internal

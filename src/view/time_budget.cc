#include "view/time_budget.h"

#include <algorithm>

namespace tickscope::internal {

TimeBudget MeasureTime(const Profile& profile, std::span<const ThreadId> threads, TimeRange range) {
  constexpr Micros kLongestLateness = 100'000;
  TimeBudget budget;
  TimeRange extent{.start = TimeRange().end, .end = TimeRange().start};  // On the common clock.
  for (ThreadId id : threads) {
    const Thread& thread = profile.threads[id];
    const Micros wall = range.Overlap(thread.start, thread.end);
    budget.wall = std::max(budget.wall, wall);
    budget.thread_time += wall;
    if (thread.has_common_clock)
      extent = {std::min(extent.start, thread.start), std::max(extent.end, thread.end)};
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
  }
  budget.wall = std::max(budget.wall, range.Overlap(extent.start, extent.end));
  return budget;
}

}  // namespace tickscope::internal

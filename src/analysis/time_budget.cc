#include "analysis/time_budget.h"

#include <algorithm>

namespace tickscope::internal {
namespace {

TimeBudget MeasureThread(const Thread& thread, TimeRange range) {
  const auto overlap = [&](Micros start, Micros end) {
    start = std::max(start, range.start);
    end = std::min(end, range.end);
    return end > start ? end - start : 0;
  };
  TimeBudget budget{.wall = overlap(thread.start, thread.end)};
  for (const Gap& gap : thread.gaps)
    (gap.kind == Gap::Kind::kIdle ? budget.idle : budget.unsampled) += overlap(gap.start, gap.end);
  Micros sampled = 0;
  Micros first_tick = thread.end;
  for (const Sample& sample : thread.samples) {
    if (!range.Contains(sample.time)) continue;
    first_tick = std::min(first_tick, sample.time);
    sampled += sample.duration;
    if (sample.state == VmState::kLogging) budget.logging += sample.duration;
  }
  // A late sampler catches up with a burst of ticks, which then stand for some of its silence. The
  // first tick stands for time that may lie before the start.
  const Micros outside =
      thread.interval - std::min(thread.interval, overlap(thread.start, first_tick));
  budget.unsampled =
      std::clamp<Micros>(budget.wall + outside - budget.idle - sampled, 0, budget.unsampled);
  return budget;
}

}  // namespace

TimeBudget MeasureTime(const Profile& profile, std::span<const ThreadId> threads, TimeRange range) {
  TimeBudget total;
  for (ThreadId id : threads) {
    const TimeBudget budget = MeasureThread(profile.threads[id], range);
    total.wall = std::max(total.wall, budget.wall);
    total.idle += budget.idle;
    total.unsampled += budget.unsampled;
    total.logging += budget.logging;
  }
  return total;
}

}  // namespace tickscope::internal

#include "analysis/time/cpu_use.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace tickscope::internal {
namespace {

// The CPU time that `part` had reached at `time`, interpolated linearly between two readings.
Micros UsedBy(const std::vector<CpuReading>& readings, Micros CpuReading::*part, Micros time) {
  const auto after = std::partition_point(readings.begin(), readings.end(),
                                          [&](const CpuReading& at) { return at.time <= time; });
  if (after == readings.begin()) return 0;
  const CpuReading& before = after[-1];
  if (after == readings.end()) return before.*part;
  const double share =
      static_cast<double>(time - before.time) / static_cast<double>(after->time - before.time);
  return before.*part + std::llround(share * static_cast<double>((*after).*part - before.*part));
}

}  // namespace

// The kernel adds to a thread's times only now and then, so they are judged over longer stretches.
std::vector<FullPool> FindFullPool(const std::vector<CpuReading>& readings) {
  constexpr Micros kShortestStretch = 100'000;
  constexpr double kFullShare = 0.85;
  std::vector<FullPool> stretches;
  for (size_t from = 0, to = 1; to < readings.size(); ++to) {
    const CpuReading& last = readings[to];
    const Micros length = last.time - readings[from].time;
    if (length < kShortestStretch) continue;
    const auto working = static_cast<double>(last.pool_working - readings[from].pool_working);
    if (last.pool_threads > 0 && working / static_cast<double>(last.pool_threads) >=
                                     kFullShare * static_cast<double>(length))
      stretches.push_back({{readings[from].time, last.time}, last.pool_threads});
    from = to;
  }
  return stretches;
}

std::optional<CpuUse> MeasureCpuUse(const View& view) {
  if (view.threads.empty() || !view.measure.is_time()) return std::nullopt;
  CpuUse use{.is_pool_sampled =
                 view.AnyThread([](const Thread& thread) { return thread.is_attached; })};
  std::set<const ProcessRecord*> counted;
  std::map<const RunRecord*, size_t> processes_by_run;
  for (const ViewThread& thread : view.threads) {
    const ProcessRecord* process = thread.row->process.get();
    if (process == nullptr || !process->cpu) return std::nullopt;
    if (!counted.insert(process).second) continue;
    const RunRecord* run = process->run.get();
    const TimeRange range{std::max(view.filter.range.start, run->window.start),
                          std::min(view.filter.range.end, run->window.end)};
    const auto used = [&](Micros CpuReading::*part) {
      return std::max<Micros>(
          0, UsedBy(*process->cpu, part, range.end) - UsedBy(*process->cpu, part, range.start));
    };
    use.total += used(&CpuReading::total);
    use.helpers += used(&CpuReading::helpers);
    use.sampler += used(&CpuReading::sampler);
    if (process->knows_pool) use.pool = use.pool.value_or(0) + used(&CpuReading::pool);
    for (const auto& [time, threads] : FindFullPool(*process->cpu)) {
      use.pool_full += range.Overlap(time.start, time.end);
      use.pool_threads = threads;
    }
    if (++processes_by_run[run] == run->process_count && range.is_everything())
      use.others += run->other_cpu;
  }
  use.total += use.others;
  return use;
}

}  // namespace tickscope::internal

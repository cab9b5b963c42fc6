#include "analysis/summary.h"

#include <future>

namespace tickscope::internal {

Summary Summarize(const View& view, size_t row_count, unsigned jobs) {
  // It only reads the view, whereas lines and deoptimisations fill the caches of its sources.
  std::future<std::vector<HotFunction>> hot_functions =
      std::async(jobs > 1 ? std::launch::async | std::launch::deferred : std::launch::deferred,
                 [&] { return FindHotFunctions(view, row_count); });
  Summary summary;
  Table<ThreadId, Weight> by_thread(view.profile->threads.size());
  for (const ViewSample& sample : view.samples) {
    by_thread[sample.thread] += sample.weight();
    if (sample.amount() == 0) continue;
    summary.categories[static_cast<size_t>(sample.category)] += sample.weight();
    if (sample.callers_are_inferred) summary.inferred_gc += sample.weight();
    if (view.OwnerOf(sample.path) == PathTree::kRoot) summary.outside_scripts += sample.weight();
  }
  for (const ThreadId& thread : view.threads) {
    summary.threads.push_back(
        {thread, by_thread[thread], MeasureTime(*view.profile, {&thread, 1}, view.range)});
  }
  summary.cpu = MeasureCpuUse(view);
  // Only the loop's delay needs the short runs, of which there can be one for each wait.
  const std::vector<BusyRun> runs =
      FindBusyRuns(*view.profile, view.threads, HasLoopTurns(view) ? 0 : kDefaultMinStall);
  summary.loop_delay = MeasureLoopDelay(view, runs);
  summary.hot_lines = WeighLines(view);
  if (row_count != 0 && summary.hot_lines.rows.size() > row_count)
    summary.hot_lines.rows.resize(row_count);
  summary.stalls = LongestStalls(view, runs, row_count);
  summary.repeated_deopts = RepeatedDeopts(view, row_count);
  summary.hot_functions = hot_functions.get();
  return summary;
}

}  // namespace tickscope::internal

#include "analysis/summary.h"

#include <future>

namespace tickscope::internal {

Summary Summarize(const View& view, SourceReader& sources, size_t row_count, unsigned jobs) {
  Summary summary;
  // This part needs only the view, so a second thread can do it while this one uses `sources`.
  std::future<TotalsByFunction> totals = std::async(
      jobs > 1 ? std::launch::async | std::launch::deferred : std::launch::deferred, [&] {
        TotalsByFunction sums = SumByFunction(view);
        summary.hot_functions = FindHotFunctions(view, sums, row_count);
        return sums;
      });
  for (const ViewSample& sample : view.samples) {
    if (sample.amount() == 0) continue;
    summary.categories[static_cast<size_t>(sample.category)] += sample.weight();
    if (sample.donor() != nullptr) summary.inferred_gc += sample.weight();
    if (sample.owner_frame == kNo<FrameId>) summary.outside_scripts += sample.weight();
  }
  summary.cpu = MeasureCpuUse(view);
  // Only the loop's delay needs the short runs, of which there can be one for each wait.
  const std::vector<BusyRun> runs = FindBusyRuns(view, HasLoopTurns(view) ? 0 : kDefaultMinStall);
  summary.loop_delay = MeasureLoopDelay(view, runs);
  summary.hot_lines = WeighLines(view, sources);
  if (row_count != 0 && summary.hot_lines.rows.size() > row_count)
    summary.hot_lines.rows.resize(row_count);
  summary.stalls = LongestStalls(view, runs, row_count);
  summary.repeated_deopts =
      RepeatedDeopts(view, FindDeopts(view, sources, totals.get()), row_count);
  return summary;
}

}  // namespace tickscope::internal

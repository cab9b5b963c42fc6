#include "analysis/summary.h"

#include "base/lists.h"
#include "base/turns.h"

namespace tickscope::internal {

Summary Summarize(const View& view, SourceReader& sources, size_t row_count, unsigned jobs,
                  const View* allocations) {
  Summary summary;
  // This part needs only the view, so a second thread can do it while this one uses `sources`.
  std::future<TotalsByFunction> totals = StartTask(jobs, [&] {
    TotalsByFunction sums = SumByFunction(view);
    summary.hot_functions = FindHotFunctions(view, sums, row_count);
    return sums;
  });
  for (const ViewSample& sample : view.samples) {
    if (sample.amount() == 0) continue;
    summary.categories[Index(sample.category)] += sample.weight();
    if (view.HasInferredCallers(sample)) summary.inferred_gc += sample.weight();
    if (sample.owner_frame == kNo<FrameId>) summary.outside_scripts += sample.weight();
  }
  summary.app = FindAppFindings(view, sources, allocations);
  // Only the loop's delay needs the short runs, of which there can be one for each wait.
  const std::vector<BusyRun> runs = FindBusyRuns(view, HasLoopTurns(view) ? 0 : kDefaultMinStall);
  summary.loop_delay = MeasureLoopDelay(view, runs);
  summary.hot_lines = WeighLines(view, sources);
  summary.stalls = LongestStalls(view, runs);
  summary.repeated_deopts = RepeatedDeopts(view, FindDeopts(view, sources, totals.get()));
  constexpr size_t kMostEvents = 3;
  const size_t event_count = row_count == 0 ? kMostEvents : std::min(row_count, kMostEvents);
  KeepFirst(summary.hot_lines.rows, row_count);
  KeepFirst(summary.stalls, event_count);
  KeepFirst(summary.repeated_deopts, event_count);
  return summary;
}

}  // namespace tickscope::internal

#include "analysis/time/stalls.h"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>
#include <utility>

#include "base/hash_map.h"
#include "base/lists.h"

namespace tickscope::internal {
namespace {

// The id with most weight, and the lowest among equals. It is kNo if there are none.
template <typename Id>
std::pair<Id, Weight> Heaviest(const std::map<Id, Weight>& weights) {
  std::pair<Id, Weight> best{kNo<Id>, {}};
  for (const auto& entry : weights) {
    if (entry.second > best.second) best = entry;
  }
  return best;
}

using SampleSpan = std::span<const ViewSample>;

// Returns the run's samples, and advances `rest` past them.
SampleSpan TakeSamplesOf(const BusyRun& run, SampleSpan& rest) {
  const auto first = std::find_if(rest.begin(), rest.end(), [&](const ViewSample& sample) {
    return std::pair(sample.thread, sample.time()) >= std::pair(run.thread, run.first_tick);
  });
  const auto end = std::find_if(first, rest.end(), [&](const ViewSample& sample) {
    return sample.thread != run.thread || sample.time() > run.end;
  });
  const SampleSpan taken = rest.subspan(first - rest.begin(), end - first);
  rest = rest.subspan(end - rest.begin());
  return taken;
}

// Fills in the stall's weights, and the function, stack and line to blame.
void DescribeStall(const View& view, SampleSpan selected, SampleSpan left_out, Stall& stall) {
  for (const ViewSample& sample : selected) stall.selected += BlockingWeight(sample);
  HashMap<PathId, Weight> owned;  // By path, since a stall may hold millions of samples.
  HashMap<PathId, Weight> unowned;
  for (const SampleSpan samples : {selected, left_out}) {
    for (const ViewSample& sample : samples) {
      const Weight weight = BlockingWeight(sample);
      if (weight.ticks == 0) continue;
      stall.total += weight;
      if (sample.state() == VmState::kGc) stall.gc += weight;
      if (sample.state() == VmState::kAtomicsWait) stall.waiting += weight;
      const PathId owner = view.OwnerOf(sample.path);
      if (owner == PathTree::kRoot) {
        unowned[sample.path] += weight;
      } else {
        owned[owner] += weight;
      }
    }
  }
  if (!stall.has_known_cause()) {
    stall.stack = view.unsampled_path;
    stall.function = view.FunctionIdAt(stall.stack);
    return;
  }
  const auto& paths = owned.empty() ? unowned : owned;
  std::map<ViewFunctionId, Weight> functions;
  std::map<LocationId, Weight> lines;
  for (const auto& [path, weight] : paths) {
    functions[view.FunctionIdAt(path)] += weight;
    if (view.LocationAt(path).line != 0) lines[view.paths.label(path)] += weight;
  }
  std::tie(stall.function, stall.own) = Heaviest(functions);
  std::tie(stall.hottest_line, stall.line_own) = Heaviest(lines);
  std::map<PathId, Weight> stacks;
  for (const auto& [path, weight] : paths) {
    if (view.FunctionIdAt(path) == stall.function) stacks[path] += weight;
  }
  stall.stack = Heaviest(stacks).first;
}

Micros SilenceWithin(const Thread& thread, Micros start, Micros end) {
  Micros silence = 0;
  for (auto gap = std::partition_point(thread.gaps.begin(), thread.gaps.end(),
                                       [&](const Gap& other) { return other.end <= start; });
       gap != thread.gaps.end() && gap->start < end; ++gap) {
    if (IsSilence(*gap)) silence += TimeRange{start, end}.Overlap(gap->start, gap->end);
  }
  return silence;
}

std::vector<Stall> StallsAmong(const View& view, std::span<const BusyRun> runs,
                               Micros min_duration) {
  std::vector<Stall> stalls;
  SampleSpan selected_rest = view.samples;
  SampleSpan left_out_rest = view.left_out;
  for (const BusyRun& run : runs) {
    if (run.end - run.start < min_duration) continue;
    const SampleSpan selected = TakeSamplesOf(run, selected_rest);
    const SampleSpan left_out = TakeSamplesOf(run, left_out_rest);
    const Micros start = std::max(run.start, view.filter.range.start);
    const Micros duration = view.filter.range.Overlap(run.start, run.end);
    if (duration == 0 || duration < min_duration) continue;
    Stall stall{run.thread,
                start,
                duration,
                run.is_startup,
                run.slice != kNo<FunctionId>,
                SilenceWithin(view.profile->threads[run.thread], start, start + duration)};
    stall.first_tick = std::max(run.first_tick, view.filter.range.start);
    DescribeStall(view, selected, left_out, stall);
    if (stall.selected.ticks > 0 || (!stall.has_known_cause() && !view.filter.drops_samples()))
      stalls.push_back(stall);
  }
  RankBy(stalls, &Stall::duration);
  return stalls;
}

}  // namespace

std::vector<Stall> FindStalls(const View& view, Micros min_duration) {
  return StallsAmong(view, FindBusyRuns(view, min_duration), min_duration);
}

std::vector<Stall> LongestStalls(const View& view, std::span<const BusyRun> runs) {
  std::vector<Stall> stalls = StallsAmong(view, runs, kDefaultMinStall);
  std::erase_if(stalls, [&](const Stall& stall) {
    return stall.is_mostly_waiting() && !view.profile->threads[stall.thread].is_main();
  });
  return stalls;
}

}  // namespace tickscope::internal

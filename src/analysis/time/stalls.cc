#include "analysis/time/stalls.h"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>
#include <utility>

#include "base/hash_map.h"
#include "base/lists.h"
#include "view/sum.h"

namespace tickscope::internal {
namespace {

// A stack's weight within a stall. Of two with equal weights, the one that ran first is blamed.
struct StackWeight {
  Weight weight;
  const Sample* first = nullptr;  // A thread's samples lie in order.

  void Add(const ViewSample& sample) {
    weight += BlockingWeight(sample);
    if (first == nullptr || sample.row < first) first = sample.row;
  }
  bool Outranks(const StackWeight& other) const {
    return weight != other.weight ? weight > other.weight : first < other.first;
  }
};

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

// Calls `visit(sample, path)` for each sample that blocks the loop, with the part of its path that
// ends in its owner. A sample without an owner keeps its whole path.
template <typename Visit>
void ForEachBlocking(const View& view, SampleSpan selected, SampleSpan left_out,
                     const Visit& visit) {
  for (const SampleSpan samples : {selected, left_out}) {
    for (const ViewSample& sample : samples) {
      if (BlockingWeight(sample).ticks == 0) continue;
      const PathId owner = view.OwnerOf(sample.path);
      visit(sample, owner == PathTree::kRoot ? sample.path : owner);
    }
  }
}

// Fills in the stall's weights, and the function, stack and line to blame.
void DescribeStall(const View& view, SampleSpan selected, SampleSpan left_out, Stall& stall) {
  for (const ViewSample& sample : selected) stall.selected += BlockingWeight(sample);
  HashMap<LocationId, Weight> locations;
  bool has_owners = false;
  ForEachBlocking(view, selected, left_out, [&](const ViewSample& sample, PathId path) {
    const Weight weight = BlockingWeight(sample);
    stall.total += weight;
    if (sample.state() == VmState::kGc) stall.gc += weight;
    if (sample.state() == VmState::kAtomicsWait) stall.waiting += weight;
    locations[view.paths.label(path)] += weight;
    has_owners |= view.is_scripted[view.paths.label(path)] != 0;
  });
  if (!stall.has_known_cause()) {
    stall.stack = view.unsampled_path;
    stall.function = view.FunctionIdAt(stall.stack);
    return;
  }
  std::map<ViewFunctionId, Weight> functions;
  std::map<LocationId, Weight> lines;
  for (const auto& [id, weight] : locations) {
    if (has_owners && view.is_scripted[id] == 0) continue;
    functions[view.locations[id].function] += weight;
    if (view.locations[id].line != 0) lines[id] = weight;
  }
  std::tie(stall.function, stall.own) = HeaviestFunction(view, functions);
  for (const auto& [line, weight] : lines) {
    if (weight > stall.line_own)
      std::tie(stall.hottest_line, stall.line_own) = std::pair(line, weight);
  }
  HashMap<PathId, StackWeight> stacks;
  ForEachBlocking(view, selected, left_out, [&](const ViewSample& sample, PathId path) {
    if (view.FunctionIdAt(path) == stall.function) stacks[path].Add(sample);
  });
  StackWeight heaviest;
  for (const auto& [path, stack] : stacks) {
    if (!stack.Outranks(heaviest)) continue;
    heaviest = stack;
    stall.stack = path;
  }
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
                run.slice != kNo<FunctionId> || run.is_mostly_bridged,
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

#include "analysis/time/stalls.h"

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "base/hash_map.h"
#include "view/filter.h"

namespace tickscope::internal {
namespace {

// Sums weights by id, in space that follows what was added and not the number of ids.
template <typename Id>
class StallTally {
 public:
  void Add(Id id, Weight weight) {
    if (!entries_.empty() && entries_.back().first == id) {
      entries_.back().second += weight;
    } else {
      entries_.emplace_back(id, weight);
    }
  }

  // The id with most weight, the lowest among equals; kNo if nothing was added.
  std::pair<Id, Weight> Heaviest() {
    std::sort(entries_.begin(), entries_.end(),
              [](const auto& a, const auto& b) { return a.first < b.first; });
    std::pair<Id, Weight> best{kNo<Id>, {}};
    std::pair<Id, Weight> current = best;
    for (const auto& [id, weight] : entries_) {
      current = {id, current.first == id ? current.second + weight : weight};
      if (current.second > best.second) best = current;
    }
    return best;
  }

 private:
  std::vector<std::pair<Id, Weight>> entries_;
};

using SampleSpan = std::span<const ViewSample>;

// Takes the run's samples from the front of `rest`, with all that come before them.
SampleSpan TakeSamplesOf(const BusyRun& run, SampleSpan& rest) {
  const auto first = std::find_if(rest.begin(), rest.end(), [&](const ViewSample& sample) {
    return std::pair(sample.thread, sample.time()) >= std::pair(run.thread, run.first_tick);
  });
  const auto end = std::find_if(first, rest.end(), [&](const ViewSample& sample) {
    return sample.thread != run.thread || sample.time() > run.end;
  });
  rest = {end, rest.end()};
  return {first, end};
}

// The loop is blocked by a thread that sleeps in Atomics.wait as much as by one that computes.
Weight BlockingWeight(const ViewSample& sample) {
  const bool blocks = IsBusy(sample.state()) || sample.state() == VmState::kAtomicsWait;
  return blocks ? Weight{sample.row->amount, sample.ticks()} : Weight();
}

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
  StallTally<ViewFunctionId> functions;
  StallTally<LocationId> lines;
  for (const auto& [path, weight] : paths) {
    functions.Add(view.FunctionIdAt(path), weight);
    if (view.locations[view.paths.label(path)].line != 0) lines.Add(view.paths.label(path), weight);
  }
  std::tie(stall.function, stall.own) = functions.Heaviest();
  std::tie(stall.hottest_line, stall.line_own) = lines.Heaviest();
  StallTally<PathId> stacks;
  for (const auto& [path, weight] : paths) {
    if (view.FunctionIdAt(path) == stall.function) stacks.Add(path, weight);
  }
  stall.stack = stacks.Heaviest().first;
}

Micros SilenceWithin(const Thread& thread, Micros start, Micros end) {
  Micros silence = 0;
  for (auto gap = std::partition_point(thread.gaps.begin(), thread.gaps.end(),
                                       [&](const Gap& other) { return other.end <= start; });
       gap != thread.gaps.end() && gap->start < end; ++gap) {
    if (gap->kind != Gap::Kind::kBlocked)
      silence += TimeRange{start, end}.Overlap(gap->start, gap->end);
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
    const Micros start = std::max(run.start, view.range.start);
    const Micros duration = view.range.Overlap(run.start, run.end);
    if (duration == 0 || duration < min_duration) continue;
    Stall stall{run.thread,
                start,
                duration,
                run.is_startup,
                run.slice != kNo<FunctionId>,
                SilenceWithin(view.profile->threads[run.thread], start, start + duration)};
    DescribeStall(view, selected, left_out, stall);
    if (stall.selected.ticks > 0 || (!stall.has_known_cause() && !view.filter->drops_samples()))
      stalls.push_back(stall);
  }
  std::stable_sort(stalls.begin(), stalls.end(),
                   [](const Stall& a, const Stall& b) { return a.duration > b.duration; });
  return stalls;
}

}  // namespace

std::vector<Stall> FindStalls(const View& view, Micros min_duration) {
  return StallsAmong(view, FindBusyRuns(*view.profile, view.threads, min_duration), min_duration);
}

std::vector<Stall> LongestStalls(const View& view, std::span<const BusyRun> runs,
                                 size_t row_count) {
  constexpr size_t kMost = 3;
  std::vector<Stall> stalls = StallsAmong(view, runs, kDefaultMinStall);
  std::erase_if(stalls, [&](const Stall& stall) {
    return stall.is_mostly_waiting() && view.profile->threads[stall.thread].is_worker;
  });
  stalls.resize(std::min({stalls.size(), kMost, row_count == 0 ? kMost : row_count}));
  return stalls;
}

}  // namespace tickscope::internal

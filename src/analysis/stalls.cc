#include "analysis/stalls.h"

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "analysis/busy_runs.h"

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

void DescribeStall(const View& view, std::span<const ViewSample> samples, Stall& stall) {
  std::vector<std::pair<PathId, Weight>> owned;
  std::vector<std::pair<PathId, Weight>> unowned;
  for (const ViewSample& sample : samples) {
    if (sample.duration() == 0) continue;
    stall.total += sample.weight();
    if (sample.state() == VmState::kGc) stall.gc += sample.weight();
    const PathId owner = view.OwnerOf(sample.path);
    if (owner == PathTree::kRoot) {
      unowned.emplace_back(sample.path, sample.weight());
    } else {
      owned.emplace_back(owner, sample.weight());
    }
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
    silence += std::min(gap->end, end) - std::max(gap->start, start);
  }
  return silence;
}

}  // namespace

std::vector<Stall> FindStalls(const View& view, Micros min_duration) {
  std::vector<Stall> stalls;
  auto next = view.samples.begin();
  for (const BusyRun& run : FindBusyRuns(*view.profile, view.threads, min_duration)) {
    const auto first = std::find_if(next, view.samples.end(), [&](const ViewSample& sample) {
      return std::pair(sample.thread, sample.time()) >= std::pair(run.thread, run.first_tick);
    });
    next = std::find_if(first, view.samples.end(), [&](const ViewSample& sample) {
      return sample.thread != run.thread || sample.time() > run.end;
    });
    if (first == next) continue;
    const Micros start = std::max(run.start, view.range.start);
    const Micros end = std::min(run.end, view.range.end);
    if (end - start < min_duration) continue;
    Stall stall{run.thread, start, end - start, run.is_startup,
                SilenceWithin(view.profile->threads[run.thread], start, end)};
    DescribeStall(view, {first, next}, stall);
    if (stall.total.ticks > 0) stalls.push_back(stall);
  }
  std::stable_sort(stalls.begin(), stalls.end(),
                   [](const Stall& a, const Stall& b) { return a.duration > b.duration; });
  return stalls;
}

std::vector<Stall> LongestStalls(const View& view, size_t row_count) {
  constexpr size_t kMost = 3;
  std::vector<Stall> stalls = FindStalls(view);
  stalls.resize(std::min({stalls.size(), kMost, row_count == 0 ? kMost : row_count}));
  return stalls;
}

}  // namespace tickscope::internal

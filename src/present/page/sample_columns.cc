#include <algorithm>
#include <tuple>

#include "analysis/time/stalls.h"
#include "present/page/facts.h"

namespace tickscope::internal {
namespace {

// Copies each path to the page when it is first asked for, so that unused paths are left out.
class PathColumns {
 public:
  PathColumns(const View& view, PageIds& ids, PageColumns& columns)
      : view_(view),
        ids_(ids),
        parents_(columns["pathParent"]),
        path_locations_(columns["pathLocation"]),
        location_functions_(columns["locationFunction"]),
        location_lines_(columns["locationLine"]),
        line_files_(columns["lineFile"]),
        line_numbers_(columns["lineNumber"]),
        paths_(view.paths.size(), kNotCopied),
        locations_(view.locations.size(), kNotCopied),
        lone_paths_(view.locations.size(), kNotCopied) {
    parents_.Add(0);
    path_locations_.Add(-1);
    paths_[PathTree::kRoot] = 0;
  }

  int32_t Path(PathId path) {
    for (; paths_[path] == kNotCopied; path = view_.paths.parent(path)) pending_.push_back(path);
    int32_t id = paths_[path];
    for (; !pending_.empty(); pending_.pop_back()) {
      const PathId next = pending_.back();
      id = paths_[next] = id == 0 ? LeafAlone(next) : AddPath(id, view_.paths.label(next));
    }
    return id;
  }

  // A path of only the innermost frame. A GC sample has it in a range that excludes its donor.
  int32_t LeafAlone(PathId path) {
    const LocationId leaf = view_.paths.label(path);
    if (lone_paths_[leaf] == kNotCopied) lone_paths_[leaf] = AddPath(0, leaf);
    return lone_paths_[leaf];
  }

 private:
  static constexpr int32_t kNotCopied = -1;

  int32_t AddPath(int32_t parent, LocationId location) {
    const auto id = static_cast<int32_t>(parents_.size());
    parents_.Add(id - parent);
    if (locations_[location] == kNotCopied)
      locations_[location] = AddLocation(view_.locations[location]);
    path_locations_.Add(locations_[location]);
    return id;
  }

  int32_t AddLocation(const Location& location) {
    location_functions_.Add(ids_.FunctionId(location.function));
    location_lines_.Add(location.line == 0 ? -1 : Line(location));
    return static_cast<int32_t>(location_lines_.size() - 1);
  }

  int64_t Line(const Location& location) {
    const int64_t file = ids_.FileId(location.file, true);
    const auto [at, is_new] = lines_.try_emplace({file, location.line}, line_files_.size());
    if (is_new) {
      line_files_.Add(file);
      line_numbers_.Add(location.line);
    }
    return at->second;
  }

  const View& view_;
  PageIds& ids_;
  PageColumn& parents_;
  PageColumn& path_locations_;
  PageColumn& location_functions_;
  PageColumn& location_lines_;
  PageColumn& line_files_;
  PageColumn& line_numbers_;
  Table<PathId, int32_t> paths_;
  Table<LocationId, int32_t> locations_;
  Table<LocationId, int32_t> lone_paths_;
  HashMap<std::tuple<int64_t, uint32_t>, int64_t> lines_;
  std::vector<PathId> pending_;
};

void AddGapColumns(const View& view, PageColumns& columns) {
  PageColumn& threads = columns["gapThread"];
  PageColumn& starts = columns["gapStart"];
  PageColumn& durations = columns["gapDuration"];
  PageColumn& are_idle = columns["gapIsIdle"];
  PageColumn& are_silent = columns["gapIsSilent"];
  for (const ViewThread& thread : view.threads) {
    for (const Gap& gap : thread.row->gaps) {
      const Micros start = std::max(gap.start, view.filter.range.start);
      const Micros end = std::min(gap.end, view.filter.range.end);
      if (end <= start) continue;
      threads.Add(Index(thread.id));
      starts.AddDelta(start);
      durations.Add(end - start);
      are_idle.Add(gap.counts_as_idle() ? 1 : 0);
      are_silent.Add(IsSilence(gap) ? 1 : 0);
    }
  }
}

// Logging time is part of a thread's budget even if the filter drops its samples.
void AddLoggingColumns(const View& view, PageColumns& columns) {
  PageColumn& threads = columns["loggingThread"];
  PageColumn& times = columns["loggingTime"];
  PageColumn& amounts = columns["loggingAmount"];
  for (const std::vector<ViewSample>* samples : {&view.samples, &view.left_out}) {
    for (const ViewSample& sample : *samples) {
      if (sample.state() != VmState::kLogging || sample.row->amount == 0) continue;
      threads.Add(Index(sample.thread));
      times.AddDelta(sample.time());
      amounts.Add(sample.row->amount);
    }
  }
}

}  // namespace

void AddSampleColumns(const View& view, PageIds& ids, PageColumns& columns) {
  PathColumns copied(view, ids, columns);
  PageColumn& times = columns["sampleTime"];
  PageColumn& amounts = columns["sampleAmount"];
  PageColumn& blocks_loop = columns["sampleBlocksLoop"];
  PageColumn& waiting = columns["sampleWaiting"];
  PageColumn& ticks = columns["sampleTicks"];
  PageColumn& paths = columns["samplePath"];
  PageColumn& threads = columns["sampleThread"];
  PageColumn& categories = columns["sampleCategory"];
  PageColumn& bare_paths = columns["sampleBarePath"];
  PageColumn& callers_ages = columns["sampleCallersAge"];
  for (const ViewSample& sample : view.samples) {
    times.AddDelta(sample.time());
    amounts.Add(sample.amount());
    const Weight blocking = BlockingWeight(sample);
    blocks_loop.Add(blocking.ticks > 0 ? 1 : 0);
    waiting.Add(IsBusy(sample.state()) ? 0 : blocking.amount);
    ticks.Add(sample.ticks());
    paths.AddDelta(copied.Path(sample.path));
    threads.Add(Index(sample.thread));
    categories.Add(static_cast<int64_t>(sample.category));
    bare_paths.Add(sample.donor() != nullptr ? copied.LeafAlone(sample.path) : 0);
    callers_ages.Add(sample.donor() != nullptr ? sample.time() - sample.donor()->time : 0);
  }
  AddGapColumns(view, columns);
  AddLoggingColumns(view, columns);
}

}  // namespace tickscope::internal

#include "analysis/lines/line_weights.h"

#include <algorithm>
#include <tuple>

#include "base/lists.h"

namespace tickscope::internal {
namespace {

// Returns a row for each frame that owns samples, with no file and line 0 if its line is unknown.
// Also adds to `outside_scripts` and `unplaced_by_cause` in `weights`.
std::vector<LineWeight> WeighOwners(const View& view, SourceReader& sources,
                                    const FunctionChoice& wanted, LineWeights& weights) {
  std::vector<std::pair<FrameId, LineWeight>> owners;
  Table<FrameId, uint32_t> indexes(view.profile->frames.size(), UINT32_MAX);
  for (const ViewSample& sample : view.samples) {
    if (sample.owner_frame == kNo<FrameId>) {
      weights.outside_scripts += sample.weight();
      continue;
    }
    uint32_t& index = indexes[sample.owner_frame];
    if (index == UINT32_MAX) {
      index = static_cast<uint32_t>(owners.size());
      owners.emplace_back(sample.owner_frame,
                          LineWeight{.function = view.OwnerFunctionOf(sample.path)});
    }
    LineWeight& row = owners[index].second;
    row.own += sample.weight();
    if (sample.owner_is_stale != 0) row.approximate += sample.weight();
    if (view.HasInferredCallers(sample)) row.inferred_gc += sample.weight();
  }
  std::vector<LineWeight> rows;
  std::vector<SourceReader::Call> calls;
  for (auto& [frame, row] : owners) {
    if (wanted && !wanted(view.functions[row.function])) continue;
    sources.ListCalls(frame, view.filter.expand_inlined, true, calls);
    const SourceReader::Point point = sources.PointOf(frame, calls[view.owner_depths[frame]]);
    if (point.precision == Precision::kUnplaced)
      weights.unplaced_by_cause[Index(point.cause)] += row.own;
    if (point.precision == Precision::kApproximate) row.approximate = row.own;
    row.file = point.file;
    row.line = point.position.line;
    rows.push_back(row);
  }
  return rows;
}

// Merges adjacent rows for which `same` holds. A merged row takes its heaviest part's function.
template <typename Same>
void JoinNeighbours(std::vector<LineWeight>& rows, const Same& same) {
  std::vector<LineWeight> joined;
  Weight heaviest;
  for (const LineWeight& row : rows) {
    if (joined.empty() || !same(joined.back(), row)) {
      joined.push_back(row);
      heaviest = row.own;
      continue;
    }
    LineWeight& sum = joined.back();
    sum.own += row.own;
    sum.approximate += row.approximate;
    sum.inferred_gc += row.inferred_gc;
    if (row.own > heaviest) sum.function = row.function;
    heaviest = std::max(heaviest, row.own);
  }
  rows = std::move(joined);
}

bool OnSameLine(const LineWeight& a, const LineWeight& b) {
  return a.line == b.line && a.file == b.file;
}

}  // namespace

LineWeights WeighLines(const View& view, SourceReader& sources, const FunctionChoice& wanted) {
  LineWeights weights;
  std::vector<LineWeight> rows = WeighOwners(view, sources, wanted, weights);
  SortBy(rows, [&](const LineWeight& row) {
    return std::tie(row.line, row.file, view.functions[row.function]);
  });
  // Merge each function's rows on a line first, so that the second merge compares their sums.
  JoinNeighbours(rows, [](const LineWeight& a, const LineWeight& b) {
    return OnSameLine(a, b) && a.function == b.function;
  });
  JoinNeighbours(rows, [](const LineWeight& a, const LineWeight& b) {
    return a.line != 0 && OnSameLine(a, b);
  });
  RankBy(rows, &LineWeight::own, &LineWeight::file);
  for (const LineWeight& row : rows) {
    if (row.line == 0) {
      weights.unplaced += row.own;
      weights.unplaced_functions.push_back({row.function, row.own});
    } else {
      weights.approximate += row.approximate;
      weights.inferred_gc += row.inferred_gc;
      weights.rows.push_back(row);
    }
  }
  return weights;
}

}  // namespace tickscope::internal

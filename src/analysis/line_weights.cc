#include "analysis/line_weights.h"

#include <algorithm>
#include <tuple>

namespace tickscope::internal {
namespace {

// One row for each location that owns samples, placed or not.
std::vector<LineWeight> WeighOwners(const View& view, Weight& outside_scripts) {
  Table<LocationId, LineWeight> by_location(view.locations.size());
  for (const ViewSample& sample : view.samples) {
    const PathId owner = view.OwnerOf(sample.path);
    if (owner == PathTree::kRoot) {
      outside_scripts += sample.weight();
      continue;
    }
    LineWeight& row = by_location[view.paths.label(owner)];
    row.own += sample.weight();
    if (sample.callers_are_inferred) row.inferred_gc += sample.weight();
  }
  std::vector<LineWeight> rows;
  for (LocationId id : view.locations.ids()) {
    const Location& location = view.locations[id];
    const LineWeight& sum = by_location[id];
    if (sum.own == Weight()) continue;
    rows.push_back({location.line == 0 ? "" : location.file, location.line, location.function,
                    sum.own, location.precision == Precision::kApproximate ? sum.own : Weight(),
                    sum.inferred_gc});
  }
  return rows;
}

// Adds each row to the one before it if `same` holds for them. The heavier names the function.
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

LineWeights WeighLines(const View& view) {
  LineWeights weights;
  std::vector<LineWeight> rows = WeighOwners(view, weights.outside_scripts);
  std::sort(rows.begin(), rows.end(), [&](const LineWeight& a, const LineWeight& b) {
    if (!OnSameLine(a, b)) return std::tie(a.file, a.line) < std::tie(b.file, b.line);
    return NamedBefore(view.functions[a.function], view.functions[b.function]);
  });
  JoinNeighbours(rows, [](const LineWeight& a, const LineWeight& b) {
    return OnSameLine(a, b) && a.function == b.function;
  });
  JoinNeighbours(rows, [](const LineWeight& a, const LineWeight& b) {
    return a.line != 0 && OnSameLine(a, b);
  });
  std::stable_sort(rows.begin(), rows.end(),
                   [](const LineWeight& a, const LineWeight& b) { return a.own > b.own; });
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

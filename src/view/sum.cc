#include "view/sum.h"

#include "base/lists.h"

namespace tickscope::internal {
namespace {

// Numbers the paths depth first, so that a path and all that extend it have consecutive places.
struct DepthFirstOrder {
  explicit DepthFirstOrder(const PathTree& tree)
      : sizes(SubtreeTotals(tree, Table<PathId, uint32_t>(tree.size(), 1))),
        ends(tree.size(), 1),
        paths(tree.size()) {
    // An end starts just past its path's own place, and moves on as the children take theirs.
    for (uint32_t index = 1; index < tree.size(); ++index) {
      const PathId path{index};
      uint32_t& place = ends[tree.parent(path)];
      paths[place] = path;
      ends[path] = place + 1;
      place += sizes[path];
    }
  }

  uint32_t PlaceOf(PathId path) const { return ends[path] - sizes[path]; }

  Table<PathId, uint32_t> sizes;  // Of each path's subtree.
  Table<PathId, uint32_t> ends;   // The place after that subtree.
  std::vector<PathId> paths;      // By place.
};

// A sample whose running group is not that of its innermost frame, and so may not be on its path.
struct Stray {
  uint32_t place;
  uint32_t group;
  Weight weight;
};

}  // namespace

std::vector<Totals> Sum(const View& view, const Key& key) {
  const auto group_at = [&](PathId path) { return key.groups[view.paths.label(path)]; };
  const DepthFirstOrder order(view.paths);
  std::vector<Totals> totals(key.group_count);
  Table<PathId, Weight> by_path(view.paths.size());
  std::vector<Stray> strays;
  for (const ViewSample& sample : view.samples) {
    if (constexpr ptrdiff_t kAhead = 16; &view.samples.back() - &sample >= kAhead) {
      view.paths.Prefetch((&sample)[kAhead].path);
      PrefetchMemory(&by_path[(&sample)[kAhead].path]);
    }
    const Weight weight = sample.weight();
    by_path[sample.path] += weight;
    const uint32_t innermost = group_at(sample.path);
    const uint32_t running = key.running_group != nullptr ? key.running_group(sample) : innermost;
    if (running != innermost) strays.push_back({order.PlaceOf(sample.path), running, weight});
    totals[running].self += weight;
    totals[running].own += weight;
    const PathId owner = view.OwnerOf(sample.path);
    if (owner != PathTree::kRoot && group_at(owner) != running)
      totals[group_at(owner)].own += weight;
  }
  by_path = SubtreeTotals(view.paths, std::move(by_path));
  SortBy(strays, &Stray::place);  // None is at place 0, since no sample has the empty path.

  // A group's total is the weight under its outermost frames. A frame is one of those unless it
  // lies in the subtree that the group counted last.
  std::vector<uint32_t> counted_until(key.group_count);
  auto stray = strays.begin();
  for (uint32_t place = 1; place < order.paths.size(); ++place) {
    if (constexpr size_t kAhead = 32; place + kAhead < order.paths.size()) {
      const PathId later = order.paths[place + kAhead];
      view.paths.Prefetch(later);
      PrefetchMemory(&by_path[later]);
      PrefetchMemory(&order.ends[later]);
    }
    const PathId path = order.paths[place];
    if (const uint32_t group = group_at(path); place >= counted_until[group]) {
      totals[group].total += by_path[path];
      counted_until[group] = order.ends[path];
    }
    for (; stray != strays.end() && stray->place == place; ++stray) {
      if (place >= counted_until[stray->group]) totals[stray->group].total += stray->weight;
    }
  }
  return totals;
}

TotalsByFunction SumByFunction(const View& view) {
  const auto function_of = [](const Location& location) { return Index(location.function); };
  return TotalsByFunction(Sum(view, KeyOf(view, view.functions.size(), function_of)));
}

std::pair<ViewFunctionId, Weight> HeaviestFunction(
    const View& view, const std::map<ViewFunctionId, Weight>& weights) {
  std::pair<ViewFunctionId, Weight> best{kNo<ViewFunctionId>, {}};
  for (const auto& [function, weight] : weights) {
    if (weight > best.second || (weight == best.second && weight.ticks > 0 &&
                                 view.functions[function] < view.functions[best.first]))
      best = {function, weight};
  }
  return best;
}

}  // namespace tickscope::internal

#include "view/sum.h"

#include "view/path_cursor.h"

namespace tickscope::internal {

std::vector<Totals> Sum(const View& view, const Key& key) {
  const auto group_at = [&](PathId path) { return key.groups[view.paths.label(path)]; };
  // To avoid walking each sample's whole stack, keep a running sum, `passed`. A group's total is
  // how much that sum grows while the group has at least one frame on the stack.
  std::vector<Totals> totals(key.group_count);
  struct OnStack {
    Weight total;
    uint32_t frames = 0;
  };
  std::vector<OnStack> on_stack(key.group_count);
  Weight passed;
  // This is the innermost loop, and no branch could be predicted in it.
  const auto passed_if = [&](bool is_wanted) {
    return Weight{passed.amount * Amount{is_wanted}, passed.ticks * uint64_t{is_wanted}};
  };
  const auto leave = [&](PathId path) {
    OnStack& group = on_stack[group_at(path)];
    group.total += passed_if(--group.frames == 0);
  };
  const auto enter = [&](PathId path) {
    OnStack& group = on_stack[group_at(path)];
    group.total = group.total - passed_if(group.frames++ == 0);
  };
  PathCursor cursor(view.paths);
  for (const ViewSample& sample : view.samples) {
    if (&view.samples.back() - &sample >= 8) view.paths.Prefetch((&sample)[8].path);
    cursor.MoveTo(sample.path, leave, enter);
    const Weight weight = sample.weight();
    passed += weight;
    const uint32_t running =
        key.running_group != nullptr ? key.running_group(sample) : group_at(sample.path);
    totals[running].self += weight;
    totals[running].own += weight;
    if (on_stack[running].frames == 0) totals[running].total += weight;
    const PathId owner = view.OwnerOf(sample.path);
    if (owner != PathTree::kRoot && group_at(owner) != running)
      totals[group_at(owner)].own += weight;
  }
  cursor.MoveTo(PathTree::kRoot, leave, enter);
  for (size_t group = 0; group < totals.size(); ++group)
    totals[group].total += on_stack[group].total;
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

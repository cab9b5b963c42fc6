#include "analysis/calls/top.h"

#include <algorithm>
#include <string>

#include "base/hash_map.h"
#include "view/path_cursor.h"

namespace tickscope::internal {
namespace {

// `group_of` numbers the groups of functions; `leaf_group(sample, group)` may put a sample's self
// weight in another group than its leaf's.
template <typename GroupOf, typename LeafGroup>
std::vector<Totals> SumByGroup(const View& view, size_t group_count, const GroupOf& group_of,
                               const LeafGroup& leaf_group) {
  Table<LocationId, uint32_t> groups;
  for (const Location& location : view.locations) groups.Add(group_of(location.function));
  const auto group_at = [&](PathId path) { return groups[view.paths.label(path)]; };

  // A group's total is the weight that goes by while it is on the stack.
  std::vector<Totals> totals(group_count);
  std::vector<uint32_t> frames_on_stack(group_count);
  Weight passed;
  const auto leave = [&](PathId path) {
    if (const uint32_t group = group_at(path); --frames_on_stack[group] == 0)
      totals[group].total += passed;
  };
  const auto enter = [&](PathId path) {
    if (const uint32_t group = group_at(path); frames_on_stack[group]++ == 0)
      totals[group].total = totals[group].total - passed;
  };
  PathCursor cursor(view.paths);
  for (const ViewSample& sample : view.samples) {
    cursor.MoveTo(sample.path, leave, enter);
    passed += sample.weight();
    const uint32_t leaf = leaf_group(sample, group_at(sample.path));
    totals[leaf].self += sample.weight();
    totals[leaf].own += sample.weight();
    if (frames_on_stack[leaf] == 0) totals[leaf].total += sample.weight();
    const PathId owner = view.OwnerOf(sample.path);
    if (owner != PathTree::kRoot && group_at(owner) != leaf)
      totals[group_at(owner)].own += sample.weight();
  }
  cursor.MoveTo(PathTree::kRoot, leave, enter);
  return totals;
}

uint32_t GroupOfLeaf(const ViewSample& /*sample*/, uint32_t group) { return group; }

std::string GroupName(const ViewFunction& function, Grouping grouping) {
  if (grouping == Grouping::kFile) {
    if (!function.file.empty()) return std::string(function.file);
    return "(" +
           std::string(function.kind == FunctionKind::kJs ? "no file" : NameOf(function.kind)) +
           ")";
  }
  if (function.category == Category::kDependency) return PackageOf(function.file);
  return "(" + std::string(NameOf(function.category)) + ")";
}

void AddNamedGroups(const View& view, TopTable& table) {
  HashMap<StringId, uint32_t> by_name;
  Table<ViewFunctionId, uint32_t> groups;
  for (const ViewFunction& function : view.functions) {
    const StringId name = table.names.Intern(GroupName(function, table.grouping));
    const auto [at, is_new] = by_name.try_emplace(name, table.rows.size());
    if (is_new) {
      table.rows.push_back({{.name = table.names[name],
                             .file = table.grouping == Grouping::kFile ? function.file : "",
                             .kind = function.kind,
                             .category = function.category}});
    }
    // Symbols of a library and the rest of it, or builtins and C++, are all native code.
    if (ViewFunction& group = table.rows[at->second].what;
        group.kind != function.kind && group.category == Category::kNative) {
      group.kind = FunctionKind::kNative;
    }
    groups.Add(at->second);
  }
  const auto totals = SumByGroup(
      view, table.rows.size(), [&](ViewFunctionId id) { return groups[id]; }, GroupOfLeaf);
  for (size_t i = 0; i < totals.size(); ++i) table.rows[i].totals = totals[i];
}

// Idle and logging ticks get rows of their own, so that no tick is lost and no category is
// inflated.
void AddCategories(const View& view, TopTable& table) {
  using enum FunctionKind;
  constexpr std::array kKinds = {kJs,     kJs,     kJs,     kWasm,   kRegExp,
                                 kNative, kNative, kNative, kUnknown};
  constexpr auto kIdleGroup = static_cast<uint32_t>(kCategoryNames.size());
  // Native frames do not count for their own category: those of the collector are "gc".
  constexpr uint32_t kNoGroup = kIdleGroup + 2;
  const auto group_of = [&](ViewFunctionId id) {
    return IsScripted(view.functions[id].kind) ? static_cast<uint32_t>(view.functions[id].category)
                                               : kNoGroup;
  };
  const auto totals =
      SumByGroup(view, kNoGroup + 1, group_of, [](const ViewSample& sample, uint32_t /*leaf*/) {
        if (IsBusy(sample.state())) return static_cast<uint32_t>(sample.category);
        return IsAsleep(sample.state()) ? kIdleGroup : kIdleGroup + 1;
      });
  for (uint32_t i = 0; i < kIdleGroup; ++i) {
    table.rows.push_back(
        {{.name = kCategoryNames[i], .kind = kKinds[i], .category = static_cast<Category>(i)},
         totals[i]});
  }
  table.rows.push_back({{.name = NameOf(VmState::kIdle), .kind = kMarker}, totals[kIdleGroup]});
  table.rows.push_back(
      {{.name = NameOf(VmState::kLogging), .kind = kMarker}, totals[kIdleGroup + 1]});
}

}  // namespace

Table<ViewFunctionId, Totals> TotalsByFunction(const View& view) {
  Table<ViewFunctionId, Totals> table;
  for (const Totals& totals :
       SumByGroup(view, view.functions.size(), Index<ViewFunctionId>, GroupOfLeaf))
    table.Add(totals);
  return table;
}

TopTable BuildTop(const View& view, Grouping grouping, TopOrder order) {
  TopTable table{grouping};
  if (grouping == Grouping::kCategory) {
    AddCategories(view, table);
  } else if (grouping == Grouping::kFile || grouping == Grouping::kPackage) {
    AddNamedGroups(view, table);
  } else {
    const auto totals = TotalsByFunction(view);
    for (ViewFunctionId id : view.functions.ids())
      table.rows.push_back({view.functions[id], totals[id]});
  }
  std::erase_if(table.rows, [](const TopRow& row) { return row.totals.total.ticks == 0; });
  const auto key = [order](const Totals& totals) {
    return std::array{order == TopOrder::kSelf  ? totals.self
                      : order == TopOrder::kOwn ? totals.own
                                                : totals.total,
                      totals.own, totals.total};
  };
  std::sort(table.rows.begin(), table.rows.end(), [&](const TopRow& a, const TopRow& b) {
    return key(a.totals) != key(b.totals) ? key(a.totals) > key(b.totals)
                                          : NamedBefore(a.what, b.what);
  });
  return table;
}

}  // namespace tickscope::internal

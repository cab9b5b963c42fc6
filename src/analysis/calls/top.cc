#include "analysis/calls/top.h"

#include <string>

#include "base/hash_map.h"
#include "base/lists.h"

namespace tickscope::internal {
namespace {

// Adds a row for each file or package.
void AddNamedGroups(const View& view, TopTable& table) {
  HashMap<StringId, uint32_t> by_name;
  Table<ViewFunctionId, uint32_t> groups;
  for (const SourceFunction& function : view.functions) {
    const StringId name = table.names.Intern(GroupName(function, table.grouping));
    const auto [at, is_new] = by_name.try_emplace(name, table.rows.size());
    if (is_new) {
      table.rows.push_back({{.name = table.names[name],
                             .file = table.grouping == Grouping::kFile ? function.file : "",
                             .kind = function.kind,
                             .category = function.category}});
    }
    // A native group can mix kinds, such as builtins and C++ symbols. Call the mixture native.
    if (SourceFunction& group = table.rows[at->second].what;
        group.kind != function.kind && group.category == Category::kNative) {
      group.kind = FunctionKind::kNative;
    }
    groups.Add(at->second);
  }
  const auto totals = Sum(view, KeyOf(view, table.rows.size(),
                                      [&](const Location& at) { return groups[at.function]; }));
  for (size_t i = 0; i < totals.size(); ++i) table.rows[i].totals = totals[i];
}

// Adds a row for each category. Idle and logging ticks get rows of their own, so that every tick is
// shown without inflating a category.
void AddCategories(const View& view, TopTable& table) {
  using enum FunctionKind;
  constexpr std::array kKinds = {kJs,     kJs,     kJs,     kWasm,   kRegExp,
                                 kNative, kNative, kNative, kUnknown};
  constexpr auto kIdleGroup = static_cast<uint32_t>(kCategoryNames.size());
  // Native frames are put in no group, because the same function can be "native" in one sample and
  // "gc" in another. `running_group` takes that from the sample instead.
  constexpr uint32_t kNoGroup = kIdleGroup + 2;
  Key key = KeyOf(view, kNoGroup + 1, [&](const Location& location) {
    const SourceFunction& function = view.functions[location.function];
    return IsScripted(function.kind) ? static_cast<uint32_t>(function.category) : kNoGroup;
  });
  key.running_group = [](const ViewSample& sample) {
    if (IsBusy(sample.state())) return static_cast<uint32_t>(sample.category);
    return IsAsleep(sample.state()) ? kIdleGroup : kIdleGroup + 1;
  };
  const std::vector<Totals> totals = Sum(view, key);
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

std::string GroupName(const SourceFunction& function, Grouping grouping) {
  if (grouping == Grouping::kFile) {
    if (!function.file.empty()) return std::string(function.file);
    return "(" +
           std::string(function.kind == FunctionKind::kJs ? "no file" : NameOf(function.kind)) +
           ")";
  }
  if (function.category == Category::kDependency) return PackageOf(function.file);
  return "(" + std::string(NameOf(function.category)) + ")";
}

TopTable BuildTop(const View& view, Grouping grouping, TopOrder order) {
  TopTable table{grouping};
  if (grouping == Grouping::kCategory) {
    AddCategories(view, table);
  } else if (grouping == Grouping::kFile || grouping == Grouping::kPackage) {
    AddNamedGroups(view, table);
  } else {
    const auto totals = SumByFunction(view);
    for (ViewFunctionId id : view.functions.ids())
      table.rows.push_back({view.functions[id], totals[id]});
  }
  std::erase_if(table.rows, [](const TopRow& row) { return row.totals.total.ticks == 0; });
  const auto key = [order](const TopRow& row) {
    const Totals& totals = row.totals;
    return std::array{order == TopOrder::kSelf  ? totals.self
                      : order == TopOrder::kOwn ? totals.own
                                                : totals.total,
                      totals.own, totals.total};
  };
  RankBy(table.rows, key, &TopRow::what);
  return table;
}

}  // namespace tickscope::internal

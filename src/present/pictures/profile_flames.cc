#include "present/pictures/profile_flames.h"

#include <fmt/core.h>

#include "present/words/names.h"
#include "present/words/time_line.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

// The collector and the compilers are native functions, known by the state that they run in.
Table<ViewFunctionId, Category> FlameCategories(const View& view) {
  struct Ticks {
    uint64_t all = 0;
    uint64_t gc = 0;
    uint64_t compile = 0;
  };
  Table<ViewFunctionId, Ticks> self(view.functions.size());
  for (const ViewSample& sample : view.samples) {
    Ticks& ticks = self[view.FunctionIdAt(sample.path)];
    ticks.all += sample.ticks();
    if (sample.category == Category::kGc) ticks.gc += sample.ticks();
    if (sample.category == Category::kCompile) ticks.compile += sample.ticks();
  }
  Table<ViewFunctionId, Category> categories;
  for (ViewFunctionId id : view.functions.ids()) {
    Category category = view.functions[id].category;
    if (!IsScripted(view.functions[id].kind)) {
      if (self[id].gc * 2 > self[id].all) category = Category::kGc;
      if (self[id].compile * 2 > self[id].all) category = Category::kCompile;
    }
    categories.Add(category);
  }
  return categories;
}

std::vector<LegendEntry> CategoryLegend(const View& view) {
  std::array<Weight, kCategoryNames.size()> weights{};
  for (const ViewSample& sample : view.samples)
    weights[static_cast<size_t>(sample.category)] += sample.weight();
  // A category may have no time of its own, and still colour callers.
  std::array<bool, kCategoryNames.size()> is_used{};
  for (const SourceFunction& function : view.functions)
    is_used[static_cast<size_t>(function.category)] = true;
  std::vector<LegendEntry> legend;
  for (size_t i = 0; i < weights.size(); ++i) {
    if (weights[i].amount == 0 && !is_used[i]) continue;
    legend.push_back(
        {fmt::format("{} {}", kCategoryNames[i], FormatWholePercent(Share(weights[i], view.total))),
         kCategoryColors[i]});
  }
  return legend;
}

std::string FlameFigures(const CallNode& node, Weight whole, bool with_self) {
  std::string text =
      fmt::format("{} ({}), {}", FormatDuration(node.total.amount),
                  FormatPercent(Share(node.total, whole)), FormatCount(node.total.ticks, "sample"));
  if (with_self && node.self.amount > 0) text += "; self " + FormatDuration(node.self.amount);
  return text;
}

}  // namespace

FlameGraph FlameGraphOf(const View& view, const CallTree& tree, bool is_bottom_up,
                        std::string_view working_folder) {
  FlameGraph graph{.title = fmt::format("{}: {}", ProgramName(view),
                                        is_bottom_up ? "running functions, above their callers"
                                                     : "callers, above what they call"),
                   .subtitle = DescribeTime(view),
                   .legend = CategoryLegend(view)};
  const Table<ViewFunctionId, Category> categories = FlameCategories(view);
  graph.boxes.push_back({.label = "all",
                         .tooltip = FlameFigures(tree[kCallTreeTop], view.total, false),
                         .weight = Share(view.total, view.total),
                         .fill = kRuleColor});
  std::vector<CallNodeId> nodes = {kCallTreeTop};
  for (uint32_t parent = 0; parent < nodes.size(); ++parent) {
    for (CallNodeId id : tree[nodes[parent]].children) {
      const CallNode& node = tree[id];
      const SourceFunction& function = view.functions[node.function];
      graph.boxes.push_back({ShortName(function), ShortPlace(function, working_folder),
                             FlameFigures(node, view.total, !is_bottom_up),
                             Share(node.total, view.total), ColorOf(categories[node.function]),
                             parent});
      nodes.push_back(id);
    }
  }
  return graph;
}

}  // namespace tickscope::internal

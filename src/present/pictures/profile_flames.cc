#include <fmt/core.h>

#include "present/pictures/flames.h"
#include "present/words/names.h"
#include "present/words/overview.h"
#include "present/words/units.h"
#include "view/sum.h"

namespace tickscope::internal {
namespace {

// The category that colours each function. The garbage collector and the compilers are native
// functions like any other, and can be told only by the category of most of their own samples.
Table<ViewFunctionId, Category> FlameCategories(const View& view) {
  const auto self_weights = [&](std::optional<Category> only) {
    return SumSamples(view, view.functions.size(), [&](const ViewSample& sample) {
      return !only || sample.category == only ? view.FunctionIdAt(sample.path)
                                              : kNo<ViewFunctionId>;
    });
  };
  const auto all = self_weights(std::nullopt);
  Table<ViewFunctionId, Category> categories;
  for (const SourceFunction& function : view.functions) categories.Add(function.category);
  for (const Category category : {Category::kGc, Category::kCompile}) {
    const auto part = self_weights(category);
    for (ViewFunctionId id : view.functions.ids()) {
      if (!IsScripted(view.functions[id].kind) && part[id].ticks * 2 > all[id].ticks)
        categories[id] = category;
    }
  }
  return categories;
}

std::vector<LegendEntry> CategoryLegend(const View& view) {
  const auto weights =
      SumSamples(view, kCategoryNames.size(), [](const auto& sample) { return sample.category; });
  // A category without samples of its own is listed too if it colours the box of some caller.
  std::array<bool, kCategoryNames.size()> is_used{};
  for (const SourceFunction& function : view.functions) is_used[Index(function.category)] = true;
  std::vector<LegendEntry> legend;
  for (size_t i = 0; i < weights.size(); ++i) {
    const Weight weight = weights[static_cast<Category>(i)];
    if (weight.amount == 0 && !is_used[i]) continue;
    legend.push_back(
        {fmt::format("{} {}", kCategoryNames[i], FormatWholePercent(Share(weight, view.total))),
         kCategoryColors[i]});
  }
  return legend;
}

std::string FlameFigures(const View& view, const CallNode& node, bool with_self) {
  const Unit unit = view.measure.unit;
  std::string text = fmt::format("{} ({})", FormatAmount(node.total.amount, unit),
                                 FormatPercent(Share(node.total, view.total)));
  if (view.measure.is_time()) text += ", " + FormatCount(node.total.ticks, "sample");
  if (with_self && node.self.amount > 0) text += "; self " + FormatAmount(node.self.amount, unit);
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
                         .tooltip = FlameFigures(view, tree[kCallTreeTop], false),
                         .weight = Share(view.total, view.total),
                         .fill = kRuleColor});
  std::vector<CallNodeId> nodes = {kCallTreeTop};
  for (uint32_t parent = 0; parent < nodes.size(); ++parent) {
    for (CallNodeId id : tree[nodes[parent]].children) {
      const CallNode& node = tree[id];
      const SourceFunction& function = view.functions[node.function];
      graph.boxes.push_back({ShortName(function), ShortPlace(function, working_folder),
                             FlameFigures(view, node, !is_bottom_up), Share(node.total, view.total),
                             ColorOf(categories[node.function]), parent});
      nodes.push_back(id);
    }
  }
  return graph;
}

}  // namespace tickscope::internal

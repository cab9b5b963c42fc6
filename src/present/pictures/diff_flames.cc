#include <algorithm>
#include <cmath>

#include "base/lists.h"
#include "present/pictures/flames.h"
#include "present/results/diff_output.h"
#include "present/words/names.h"

namespace tickscope::internal {
namespace {

constexpr Color kSameTimeColor{0xe6e6e6};
constexpr Color kLongerColor{0xf4735c};
constexpr Color kShorterColor{0x5aa2e8};

// The width of each node. Children follow their parents in `tree`, so a backward pass has taken all
// callees out of a node's total before it reaches that node.
std::vector<double> DiffWidths(const std::vector<DiffNode>& tree) {
  std::vector<DiffNode> own = tree;
  std::vector<double> widths(tree.size());
  for (size_t i = tree.size(); i-- > 1;) {
    own[tree[i].parent].before -= tree[i].before;
    own[tree[i].parent].after -= tree[i].after;
    widths[i] += std::max({own[i].before, own[i].after, 0.0});
    widths[tree[i].parent] += widths[i];
  }
  return widths;
}

FlameBox DiffBox(const Diff& diff, const DiffNode& node, double width) {
  const double change = node.after - node.before;
  return {.tooltip = fmt::format("{} ({})", DescribeAmounts(diff, node.before, node.after),
                                 DescribeChange(node.before, node.after)),
          .weight = width,
          .fill = Blend(kSameTimeColor, change > 0 ? kLongerColor : kShorterColor,
                        width > 0 ? std::min(1.0, std::abs(change) / width) : 0)};
}

}  // namespace

FlameGraph FlameGraphOf(const Diff& diff, int width_px, std::string_view working_folder) {
  const bool is_time = diff.measure.is_time();
  FlameGraph graph{.title = DescribeVerdict(diff),
                   .subtitle = DescribeEvidenceBriefly(diff),
                   .legend = {{is_time ? "less time" : "less", kShorterColor},
                              {"the same", kSameTimeColor},
                              {is_time ? "more time" : "more", kLongerColor}}};

  const std::vector<double> widths = DiffWidths(diff.tree);
  std::vector<std::vector<uint32_t>> children(diff.tree.size());
  for (uint32_t i = 1; i < diff.tree.size(); ++i) {
    if (widths[i] >= widths[0] * LeastFlameShare(width_px))
      children[diff.tree[i].parent].push_back(i);
  }

  std::vector<uint32_t> nodes = {0};  // The tree's node for each box.
  graph.boxes.push_back(DiffBox(diff, diff.tree[0], widths[0]));
  graph.boxes[0].label = "all";
  for (uint32_t parent = 0; parent < nodes.size(); ++parent) {
    std::vector<uint32_t>& siblings = children[nodes[parent]];
    RankBy(siblings, [&](uint32_t node) { return widths[node]; });
    for (const uint32_t node : siblings) {
      const SourceFunction& function = diff.rows[diff.tree[node].row].function();
      FlameBox& box = graph.boxes.emplace_back(DiffBox(diff, diff.tree[node], widths[node]));
      box.label = ShortName(function);
      if (IsScripted(function.kind)) box.place = ShortPlace(function, working_folder);
      box.parent = parent;
      nodes.push_back(node);
    }
  }
  return graph;
}

}  // namespace tickscope::internal

// The result of `tree`: a call tree, drawn with guide lines or nested in JSON.

#include <string>
#include <utility>
#include <vector>

#include "base/text/unicode.h"
#include "present/results/results.h"
#include "present/words/names.h"
#include "present/words/overview.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

// Visits every node depth first. `enter` gets the node, its parent, and its rank among its
// siblings. `leave` is called after the node's last descendant.
template <typename Enter, typename Leave>
void WalkCallTree(const CallTree& tree, const Enter& enter, const Leave& leave) {
  struct Visit {
    const CallNode* node;
    size_t next_child;
  };
  std::vector<Visit> open = {{&tree[kCallTreeTop], 0}};
  while (true) {
    const CallNode& parent = *open.back().node;
    if (const size_t rank = open.back().next_child++; rank < parent.children.size()) {
      const CallNode& node = tree[parent.children[rank]];
      enter(node, parent, rank);
      open.push_back({&node, 0});
    } else {
      open.pop_back();
      if (open.empty()) return;
      leave();
    }
  }
}

void DrawCallTree(const View& view, const CallTree& tree, const ResultWriter& result, Sink& out) {
  constexpr size_t kNumbersWidth = 30;
  constexpr size_t kNarrowestName = 32;
  const TextStyle& style = result.style();
  if (tree[kCallTreeTop].children.empty()) return;
  out.Print("\n{}\n", style.Paint(fmt::format("{:>9} {:>6}  {:>9}   function", "total", "", "self"),
                                  Ink::kDim));

  // An only child stays in its parent's column, so that a long chain of calls fits the screen.
  std::vector<std::string> guides = {""};
  // A long run of direct recursion is folded into two lines: its first call, and all the others.
  const auto only_recurses = [&](const CallNode& node) {
    return node.children.size() == 1 && tree[node.children[0]].function == node.function;
  };
  size_t folded_levels = 0;
  Weight folded_total;
  const auto enter = [&](const CallNode& node, const CallNode& parent, size_t rank) {
    const bool is_root = guides.size() == 1;
    const bool is_last = rank + 1 == parent.children.size();
    const bool forks = !is_root && parent.children.size() > 1;
    const std::string lead = guides.back() + (is_root   ? ""
                                              : !forks  ? "↳ "
                                              : is_last ? "└─ "
                                                        : "├─ ");
    guides.push_back(guides.back() + (!forks ? "" : is_last ? "   " : "│  "));

    if (folded_levels++ == 0) folded_total = node.total;
    if (only_recurses(parent) && only_recurses(node)) return;
    const size_t levels = std::exchange(folded_levels, 0);

    const SourceFunction& function = view.functions[node.function];
    const size_t room = std::max(style.width, kNumbersWidth + DisplayWidth(lead) + kNarrowestName) -
                        kNumbersWidth - DisplayWidth(lead);
    const std::string place = levels > 1 ? fmt::format("{} more levels", levels)
                                         : Printable(ShortPlace(function, style.working_folder));
    const std::string name =
        ClipEnd(Printable(ShortName(function)), room - std::min(room / 3, DisplayWidth(place)) - 2);
    out.Print("{:>9} {}  {:>9}   {}{}", result.Format(folded_total.amount),
              style.Paint(fmt::format("{:>6}", FormatPercent(Share(folded_total, view.total))),
                          Ink::kDim),
              node.self.ticks > 0 && levels == 1 ? result.Format(node.self.amount) : "",
              style.Paint(lead, Ink::kDim), style.Paint(name, InkOf(function.category)));
    if (!place.empty())
      out.Print("  {}", style.Paint(ClipStart(place, room - DisplayWidth(name) - 2), Ink::kDim));
    out.Write('\n');
  };
  WalkCallTree(tree, enter, [&] { guides.pop_back(); });
}

}  // namespace

void WriteTree(const View& view, const CallTree& tree, ResultWriter& out) {
  out.Begin(view).Say(DescribeTime(view));
  if (Sink* canvas = out.Canvas()) return DrawCallTree(view, tree, out, *canvas);
  std::vector<ResultTable> levels = {ResultTable(out, {.key = "roots"})};
  const auto enter = [&](const CallNode& node, const CallNode& /*parent*/, size_t /*rank*/) {
    levels.back().Row().Field("name", cell::Name{view.functions[node.function]});
    out.Field("self", node.self).Field("total", node.total);
    levels.emplace_back(out, TableOptions{.key = "children"});
  };
  const auto leave = [&] {
    levels.back().End();
    levels.pop_back();
  };
  WalkCallTree(tree, enter, leave);
  leave();
}

}  // namespace tickscope::internal

// The result of `top`: functions, or groups of them, ranked by weight.

#include "analysis/jit/unoptimized.h"
#include "present/results/results.h"
#include "present/words/overview.h"

namespace tickscope::internal {
namespace {

// Lists the hot functions that were never optimised. The main table would hide them: it ranks by
// self time, and most of an interpreted function's time is spent in V8's bytecode handlers.
void WriteUnoptimized(const View& view, ResultWriter& out) {
  const std::vector<UnoptimizedFunction> hot = FindHotUnoptimized(view);
  if (!hot.empty())
    out.Heading("Hot, but never optimised",
                {{" "}, {"(without builtins, native code and GC)", Ink::kDim}});
  ResultTable table(out, {.key = "never_optimized", .is_indented = true});
  for (const auto& [function, running] : FirstRows(hot, out.is_for_people() ? 10 : 0)) {
    table.Row().WeightAndShare("", "ticks", running);
    out.Column("", "tier", NameOf(function.tier), Ink::kWarning);
    out.Column("", "name", cell::Name{function}).Cell("", cell::Definition{function}, Ink::kDim);
  }
  table.End();
}

}  // namespace

void WriteTop(const View& view, const TopTable& top, ResultWriter& out) {
  out.Begin(view).Say(DescribeTime(view));
  const bool by_tier = top.grouping == Grouping::kTier;
  ResultTable table(out, {.key = "rows"});
  for (const auto& [what, totals] : table.Limit(top.rows, 25)) {
    table.Row().Field("name", cell::Name{what}).WeightAndShare("self", "self", totals.self);
    out.WeightAndShare("own", "own", totals.own).WeightAndShare("total", "total", totals.total);
    if (by_tier) out.Column("tier", "tier", cell::OrNull(NameOf(what.tier)));
    if (by_tier || top.grouping == Grouping::kFunction) {
      out.Cell("function", cell::Name{what}).Cell("", cell::Definition{what}, Ink::kDim);
    } else {
      const cell::Value group = top.grouping == Grouping::kFile
                                    ? cell::Value(cell::Place{what.name})
                                    : cell::Text{what.name};
      // The empty cell stands for the place, which a group does not have.
      out.Cell(kGroupingNames[Index(top.grouping)], group, InkOf(what.category)).Cell("", {});
    }
  }
  table.End();
  if (by_tier) WriteUnoptimized(view, out);
}

}  // namespace tickscope::internal

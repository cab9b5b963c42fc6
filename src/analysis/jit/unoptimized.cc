#include "analysis/jit/unoptimized.h"

#include <map>
#include <tuple>

#include "base/lists.h"
#include "view/sum.h"

namespace tickscope::internal {

namespace {

// The time in each function's own code, or in the bytecode handlers that interpret it. Other
// builtins are left out: they often have no frame, so the stack skips the function that called
// them, and their time would go to the wrong function.
Table<ViewFunctionId, Weight> RunningTimes(const View& view) {
  return SumSamples(view, view.functions.size(), [&](const ViewSample& sample) {
    const Code& leaf = view.profile->CodeOf(sample.row->stack);
    const bool is_running =
        leaf.is_bytecode_handler || IsScripted(view.FunctionAt(sample.path).kind);
    return is_running ? view.OwnerFunctionOf(sample.path) : kNo<ViewFunctionId>;
  });
}

}  // namespace

std::vector<UnoptimizedFunction> FindHotUnoptimized(const View& view) {
  constexpr double kLeastShare = 0.01;
  constexpr uint64_t kLeastTicks = 10;  // Any function runs for a while before it is optimised.
  const auto running = RunningTimes(view);
  const auto totals = SumByFunction(view);
  std::map<std::tuple<std::string_view, uint32_t, uint32_t, std::string_view>, UnoptimizedFunction>
      across_tiers;
  for (ViewFunctionId id : view.functions.ids()) {
    const SourceFunction& function = view.functions[id];
    if (function.kind != FunctionKind::kJs || totals[id].total.ticks == 0) continue;
    auto& row = across_tiers[{function.file, function.line, function.column, function.name}];
    if (function.tier >= row.function.tier) row.function = function;
    row.running += running[id];
  }
  std::vector<UnoptimizedFunction> hot;
  for (const auto& [identity, row] : across_tiers) {
    if (row.function.tier != Tier::kNone && row.function.tier < Tier::kMidTier &&
        row.running.ticks >= kLeastTicks && Share(row.running, view.total) >= kLeastShare) {
      hot.push_back(row);
    }
  }
  RankBy(hot, &UnoptimizedFunction::running);
  return hot;
}

}  // namespace tickscope::internal

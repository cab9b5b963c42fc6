#include "analysis/jit/unoptimized.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "analysis/calls/top.h"

namespace tickscope::internal {

namespace {

// The time in each function's own code, or in the interpreter on its behalf. Other builtins often
// have no frame, and then seem to be called by the caller of the function that called them.
Table<ViewFunctionId, Weight> RunningTimes(const View& view) {
  const Profile& profile = *view.profile;
  std::set<std::string_view> handlers;
  for (const Code& code : profile.code) {
    if (profile.strings[code.label.type] == "BytecodeHandler")
      handlers.insert(profile.strings[profile.functions[code.function].name]);
  }
  Table<ViewFunctionId, Weight> running(view.functions.size());
  for (const ViewSample& sample : view.samples) {
    const ViewFunction& leaf = view.FunctionAt(sample.path);
    const PathId owner = view.OwnerOf(sample.path);
    if (owner == sample.path || (owner != PathTree::kRoot && leaf.kind == FunctionKind::kBuiltin &&
                                 handlers.contains(leaf.name))) {
      running[view.FunctionIdAt(owner)] += sample.weight();
    }
  }
  return running;
}

}  // namespace

std::vector<UnoptimizedFunction> FindHotUnoptimized(const View& view) {
  constexpr double kLeastShare = 0.01;
  constexpr uint64_t kLeastTicks = 10;  // Any function runs for a while before it is optimised.
  const auto running = RunningTimes(view);
  const auto totals = TotalsByFunction(view);
  std::map<std::tuple<std::string_view, uint32_t, uint32_t, std::string_view>, UnoptimizedFunction>
      across_tiers;
  for (ViewFunctionId id : view.functions.ids()) {
    const ViewFunction& function = view.functions[id];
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
  std::stable_sort(hot.begin(), hot.end(),
                   [](const auto& a, const auto& b) { return a.running > b.running; });
  return hot;
}

}  // namespace tickscope::internal

#include "analysis/calls/hot_functions.h"

#include <map>

#include "base/lists.h"
#include "base/text/strings.h"
#include "source/builtin_names.h"

namespace tickscope::internal {
namespace {

// One hot function's own time, divided by what it called and by which app function called it.
struct Evidence {
  std::map<ViewFunctionId, Weight> callees;
  std::map<ViewFunctionId, Weight> regexps;
  std::map<ViewFunctionId, Weight> app_callers;
  Weight gc;
};

void Gather(const View& view, const ViewSample& sample, PathId owner, Evidence& evidence) {
  if (sample.category == Category::kGc) {
    evidence.gc += sample.weight();
  } else {
    if (sample.category == Category::kRegExp && sample.path != owner)
      evidence.regexps[view.FunctionIdAt(sample.path)] += sample.weight();
    ViewFunctionId inner = kNo<ViewFunctionId>;
    for (PathId path = sample.path; path != owner; path = view.paths.parent(path)) {
      if (view.FunctionIdAt(path) != inner)
        evidence.callees[view.FunctionIdAt(path)] += sample.weight();
      inner = view.FunctionIdAt(path);
    }
  }
  PathId caller = owner;
  while (caller != PathTree::kRoot && view.FunctionAt(caller).category != Category::kApp)
    caller = view.paths.parent(caller);
  if (caller != PathTree::kRoot && caller != owner)
    evidence.app_callers[view.FunctionIdAt(caller)] += sample.weight();
}

// The heaviest function in `weights` if it has over half of `whole`; otherwise kNo.
ViewFunctionId Majority(const View& view, const std::map<ViewFunctionId, Weight>& weights,
                        Weight whole) {
  const auto [function, weight] = HeaviestFunction(view, weights);
  return Share(weight, whole) > kMajorityShare ? function : kNo<ViewFunctionId>;
}

}  // namespace

bool ExplainsCaller(const SourceFunction& callee) {
  const std::initializer_list<std::string_view> passers = {
      "HandleApiCall", "CallApiCallback",
      "FunctionCallbackArguments::", "FunctionCallbackWrapper::"};
  return callee.category != Category::kUnknown && !callee.name.starts_with("CEntry") &&
         !AnyOf(passers, [&](std::string_view part) { return Contains(callee.name, part); });
}

std::vector<HotFunction> FindHotFunctions(const View& view, const TotalsByFunction& totals,
                                          size_t count) {
  std::vector<HotFunction> hot;
  for (ViewFunctionId id : view.functions.ids()) {
    if (totals[id].own.amount > 0) hot.push_back({id, totals[id]});
  }
  const auto is_other = [&](const HotFunction& row) {
    return !IsScripted(view.functions[row.function].kind);
  };
  if (!AllOf(hot, is_other)) std::erase_if(hot, is_other);
  RankBy(
      hot, [](const HotFunction& row) { return row.totals.own; },
      [&](const HotFunction& row) { return view.functions[row.function]; });
  KeepFirst(hot, count);

  std::vector<Evidence> evidence(hot.size());
  Table<ViewFunctionId, Evidence*> evidence_of(view.functions.size());
  for (size_t i = 0; i < hot.size(); ++i) evidence_of[hot[i].function] = &evidence[i];
  for (const ViewSample& sample : view.samples) {
    const PathId owner = view.OwnerOf(sample.path);
    if (owner == PathTree::kRoot) continue;
    if (Evidence* found = evidence_of[view.FunctionIdAt(owner)])
      Gather(view, sample, owner, *found);
  }
  for (size_t i = 0; i < hot.size(); ++i) {
    std::erase_if(evidence[i].callees, [&](const auto& callee) {
      return !ExplainsCaller(view.functions[callee.first]);
    });
    // A regular expression says more than the builtin that ran it.
    hot[i].mostly_in = Majority(view, evidence[i].regexps, hot[i].totals.own);
    // And what the user called says more than the C++ below it.
    std::map<ViewFunctionId, Weight> spelled = evidence[i].callees;
    std::erase_if(spelled, [&](const auto& callee) {
      return JavaScriptSpelling(view.functions[callee.first]).empty();
    });
    for (const auto* callees : {&spelled, &evidence[i].callees}) {
      if (hot[i].mostly_in == kNo<ViewFunctionId>)
        hot[i].mostly_in = Majority(view, *callees, hot[i].totals.own);
    }
    hot[i].mostly_gc = Share(evidence[i].gc, hot[i].totals.own) > kMajorityShare;
    hot[i].app_caller = Majority(view, evidence[i].app_callers, hot[i].totals.own);
  }
  return hot;
}

}  // namespace tickscope::internal

#pragma once

#include <vector>

#include "view/sum.h"
#include "view/view.h"

namespace tickscope::internal {

// A callee or caller is named as a cause only if it has more than this share of the own time.
inline constexpr double kMajorityShare = 0.5;
// The first few findings of a list are always shown, and later ones only if they have this share.
inline constexpr size_t kFindingsAlwaysShown = 3;
inline constexpr double kSmallestFindingShare = 0.005;
// The hottest function stands out if it has at least this share.
inline constexpr double kOutstandingShare = 0.1;

// A function with much own time, and hints about where that time goes and who causes it.
struct HotFunction {
  ViewFunctionId function{};
  Totals totals;
  // The native function or regular expression that takes over half of its own time, if one does.
  ViewFunctionId mostly_in = kNo<ViewFunctionId>;
  bool mostly_gc = false;
  // For a function outside the app: the app's function whose calls cause over half of its own time,
  // if there is one.
  ViewFunctionId app_caller = kNo<ViewFunctionId>;
};

// Whether this callee is worth naming as what a hot function spends its time in. V8's generic
// entries into C++ and unknown addresses would tell the user nothing.
bool ExplainsCaller(const SourceFunction& callee);

// Returns the `count` JavaScript and Wasm functions with the most own time, hottest first, or all
// of them if `count` is 0. If the view has none, other kinds of function are listed instead.
std::vector<HotFunction> FindHotFunctions(const View& view, const TotalsByFunction& totals,
                                          size_t count);

}  // namespace tickscope::internal

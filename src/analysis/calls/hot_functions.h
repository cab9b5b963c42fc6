#pragma once

#include <vector>

#include "view/sum.h"
#include "view/view.h"

namespace tickscope::internal {

// A callee or caller is named as a cause only if it has more than this share of the own time.
inline constexpr double kMajorityShare = 0.5;
// The first few findings of a list are always shown, and later ones only if they have this share.
inline constexpr int kFindingsAlwaysShown = 3;
inline constexpr double kSmallestFindingShare = 0.005;
// The hottest function stands out if it has at least this share.
inline constexpr double kOutstandingShare = 0.1;

// A function worth looking at, with the two facts that say what to do about it.
struct HotFunction {
  ViewFunctionId function{};
  Totals totals;
  // The native function or regular expression that takes over half of its own time, if one does.
  ViewFunctionId mostly_in = kNo<ViewFunctionId>;
  bool mostly_gc = false;
  // For code that is not the app's: the app function behind over half of its own time, if any.
  ViewFunctionId app_caller = kNo<ViewFunctionId>;
};

// Whether naming this callee would tell the user what a hot function spends its time in. V8's
// generic entries into C++ would not, and neither would an unknown address.
bool ExplainsCaller(const SourceFunction& callee);

// The JavaScript and Wasm functions with the most own time, hottest first. If there are none, the
// other functions stand in. `count` 0 means all.
std::vector<HotFunction> FindHotFunctions(const View& view, const TotalsByFunction& totals,
                                          size_t count);

}  // namespace tickscope::internal

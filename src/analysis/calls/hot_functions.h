#pragma once

#include <vector>

#include "view/sum.h"
#include "view/view.h"

namespace tickscope::internal {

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

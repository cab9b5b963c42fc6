#pragma once

#include <vector>

#include "view/view.h"

namespace tickscope::internal {

// A JavaScript function that no sample found in optimised code, by itself or inlined.
struct UnoptimizedFunction {
  SourceFunction function;  // With the highest tier that it reached.
  Weight running;  // Time in its own code or the interpreter; not in builtins, native code or GC.
};

// Returns the unoptimised functions that ran for at least 10 ticks and 1% of the view's total,
// longest first. Needs a view at Detail::kTier.
std::vector<UnoptimizedFunction> FindHotUnoptimized(const View& view);

}  // namespace tickscope::internal

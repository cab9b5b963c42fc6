#pragma once

#include <vector>

#include "view/view.h"

namespace tickscope::internal {

// A JavaScript function that no sample found in optimised code, by itself or inlined.
struct UnoptimizedFunction {
  SourceFunction function;  // With the highest tier that it reached.
  Weight running;  // In its own code or being interpreted: not in builtins, native code or GC.
};

// Those that matter, by `running`, longest first. Needs a view with Detail::kTier.
std::vector<UnoptimizedFunction> FindHotUnoptimized(const View& view);

}  // namespace tickscope::internal

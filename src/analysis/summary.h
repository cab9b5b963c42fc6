#pragma once

#include <array>
#include <vector>

#include "analysis/app/app_findings.h"
#include "analysis/calls/hot_functions.h"
#include "analysis/jit/deopts.h"
#include "analysis/lines/line_weights.h"
#include "analysis/time/loop_delay.h"
#include "analysis/time/stalls.h"
#include "view/view.h"

namespace tickscope::internal {

// The findings that the `summary` command shows.
struct Summary {
  AppFindings app;
  std::optional<LoopDelay> loop_delay;
  std::array<Weight, kCategoryNames.size()> categories{};
  Weight outside_scripts;  // With no JavaScript or Wasm frame on the stack.
  Weight inferred_gc;      // GC time that was charged to the code that ran just before it.
  std::vector<HotFunction> hot_functions;
  LineWeights hot_lines;
  std::vector<Stall> stalls;  // The longest three at most.
  std::vector<DeoptSite> repeated_deopts;
};

// `row_count` limits the length of each list; 0 means no limit. If `jobs` is over 1, part of the
// work runs on a second thread. `allocations` is as for FindAppFindings().
Summary Summarize(const View& view, SourceReader& sources, size_t row_count, unsigned jobs = 1,
                  const View* allocations = nullptr);

}  // namespace tickscope::internal

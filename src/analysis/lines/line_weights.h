#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "source/source_reader.h"
#include "view/view.h"

namespace tickscope::internal {

// After its first few lines, a summary lists only those with at least this share.
inline constexpr double kSmallestLineShare = 0.01;
// A summary mentions the time that has no line if it has at least this share.
inline constexpr double kLargeUnplacedShare = 0.1;

// The own time of one source line: its code, plus the native code and GC that it caused.
struct LineWeight {
  std::string_view file;
  uint32_t line = 0;
  ViewFunctionId function{};  // If several functions share the line, the one with the most time.
  Weight own;
  Weight approximate;  // The part of `own` that may belong to another line of the function.
  Weight inferred_gc;  // The part of `own` that is GC charged to what ran just before.
};

// The time of a function for which the engine gave no line.
struct UnplacedWeight {
  ViewFunctionId function{};
  Weight own;
};

// A view's weight by source line. `rows`, `unplaced` and `outside_scripts` add up to its total.
struct LineWeights {
  std::vector<LineWeight> rows;                    // One for each file and line, hottest first.
  std::vector<UnplacedWeight> unplaced_functions;  // Hottest first.
  Weight unplaced;
  std::array<Weight, kNoLineCount> unplaced_by_cause{};  // `unplaced`, indexed by NoLine.
  Weight outside_scripts;  // With no JavaScript or Wasm frame on the stack.
  Weight approximate;      // These two are sums over the rows.
  Weight inferred_gc;
};

using FunctionChoice = std::function<bool(const SourceFunction&)>;

// The view may be of any detail. If `wanted` is set, only the functions that it accepts count.
LineWeights WeighLines(const View& view, SourceReader& sources, const FunctionChoice& wanted = {});

}  // namespace tickscope::internal

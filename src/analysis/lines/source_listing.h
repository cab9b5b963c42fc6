#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "analysis/lines/line_weights.h"
#include "view/view.h"

namespace tickscope::internal {

// A function's source, with the time that it spent on each line.
struct SourceListing {
  struct Line {
    std::string_view file;
    uint32_t number = 0;
    std::optional<std::string_view> text;
    Weight own;
    Weight total;        // `own`, plus the time in the functions that the line called.
    Weight approximate;  // The part of `own` that may belong to another line.
  };

  ViewFunctionId function{};
  Weight own;
  Weight total;
  Weight unplaced;  // The part of `own` that is on no line.
  // In order, starting with the function's own file. A long function keeps only its first lines and
  // those near a sample.
  std::vector<Line> lines;
  bool text_is_from_disk = false;
};

// Returns a listing for each sampled function that `wanted` accepts, with the most own time first.
// Needs a view at Detail::kLine.
std::vector<SourceListing> ListFunctions(const View& view, ScriptCatalog& scripts,
                                         const FunctionChoice& wanted);

}  // namespace tickscope::internal

#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "analysis/diff/match_files.h"
#include "view/view.h"

namespace tickscope::internal {

struct SampledFunction {
  SourceFunction what;
  std::string_view main_caller;  // The name of the function that it spent most time below.
};

SampledFiles FilesOf(std::span<const SampledFunction> functions);

inline constexpr size_t kUnmatched = SIZE_MAX;

// For each function of `before`, its index in `after` or kUnmatched; one to one. Functions match by
// file and name. Those that share both are aligned by order, position and caller.
std::vector<size_t> MatchFunctions(std::span<const SampledFunction> before,
                                   std::span<const SampledFunction> after);

}  // namespace tickscope::internal

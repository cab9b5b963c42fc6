#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "analysis/diff/match_files.h"
#include "view/view.h"

namespace tickscope::internal {

// A function of one side of a comparison, with the evidence for matching it.
struct SampledFunction {
  SourceFunction what;
  std::string_view main_caller;  // The name of the caller that accounts for most of its total.
};

SampledFiles FilesOf(std::span<const SampledFunction> functions);

inline constexpr size_t kUnmatched = SIZE_MAX;

// Returns, for each function of `before`, the index of the same function in `after`, or kUnmatched.
// No index is used twice. Functions match by file and name. Where several in a file share a name,
// as anonymous ones do, they are told apart by order, position and caller.
std::vector<size_t> MatchFunctions(std::span<const SampledFunction> before,
                                   std::span<const SampledFunction> after);

}  // namespace tickscope::internal

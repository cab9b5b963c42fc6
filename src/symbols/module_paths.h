#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "symbols/symbol_source.h"

// Interprets the paths that a log gives for its libraries, and says where to look for their files.

namespace tickscope::internal {

// Whether a log's path stands for memory that never was a binary: "[vdso]", "7f00-7f80", "".
bool IsPseudoPath(std::string_view path);

// Whether Linux marked the path as that of a file removed or replaced since it was loaded.
bool IsDeletedPath(std::string_view path);

// The paths at which to look for the binary that a log calls `path`, the most likely first.
// A path may be listed twice.
std::vector<std::string> CandidatePaths(std::string_view path, const BinarySearchPaths& search);

}  // namespace tickscope::internal

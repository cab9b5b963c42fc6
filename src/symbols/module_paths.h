#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "symbols/symbol_source.h"

namespace tickscope::internal {

// Whether a log's path stands for memory that never was a binary: "[vdso]", "7f00-7f80", "".
bool IsPseudoPath(std::string_view path);

// Whether Linux marked the path as that of a file removed or replaced since it was loaded.
bool IsDeletedPath(std::string_view path);

// Where the binary that a log calls `path` may be, most likely first.
std::vector<std::string> CandidatePaths(std::string_view path, const BinarySearchPaths& search);

// `path` up to the last dot of its base name.
std::string_view WithoutExtension(std::string_view path);

}  // namespace tickscope::internal

#pragma once

#include <string_view>

#include "base/io/input.h"
#include "import/origin.h"
#include "model/profile.h"

// Reads the text of Linux's `perf script`. Each sample is a heading, and then its frames, innermost
// first.

namespace tickscope::internal {

// Judges a file by its first `lines`, which must be whole.
bool LooksLikePerfScript(std::string_view lines, std::string_view name);

// Streams the input. Throws Error if it cannot be used.
Profile ImportPerfScript(Input& input, const Origin& origin);

}  // namespace tickscope::internal

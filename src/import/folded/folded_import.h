#pragma once

#include <string_view>

#include "base/io/input.h"
#include "import/origin.h"
#include "model/profile.h"

// Reads folded stacks, the input of flame graph tools: lines of the form "outer;inner 12".

namespace tickscope::internal {

// Judges a file by its first `lines`, which must be whole. If they could also be prose or a table,
// the file's `name` decides.
bool LooksFolded(std::string_view lines, std::string_view name);
bool EndsInCount(std::string_view line);

// Streams the input. Throws Error if it cannot be used.
Profile ImportFolded(Input& input, const Origin& origin);

}  // namespace tickscope::internal

#pragma once

#include <string_view>

#include "base/text/json_reader.h"
#include "import/origin.h"

// Files that people bring in place of a profile. Each is refused by name, with the tool that reads
// it.

namespace tickscope::internal {

// Throws Error if the input that starts with `head` is such a file.
void RefuseKnownStart(std::string_view head, const Origin& origin);

// For JSON that no importer recognises. Always throws Error.
[[noreturn]] void RefuseOtherJson(Json root, const Origin& origin);

}  // namespace tickscope::internal

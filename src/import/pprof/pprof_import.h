#pragma once

#include <string_view>

#include "import/origin.h"
#include "model/profile.h"

// Reads pprof's profile.proto, which the caller has already decompressed.

namespace tickscope::internal {

// `head` is the start of a file, and may end anywhere.
bool StartsLikePprof(std::string_view head);

// Throws Error if the file cannot be used. Memory is in proportion to the file's size.
Profile ImportPprof(std::string_view bytes, const Origin& origin);

}  // namespace tickscope::internal

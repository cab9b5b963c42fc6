#pragma once

#include "base/io/input.h"
#include "model/listing.h"

// Reads the bytecode listings that JavaScriptCore prints.

namespace tickscope::internal {

// Adds the blocks that JavaScriptCore listed: as text (`jsc -d`, dumpGeneratedBytecodes), among any
// other output, or as JSON (`jsc -p`). Returns how many there were. Throws Error on invalid JSON.
size_t ReadJscListings(Input& input, ListingsByHash& listings);

}  // namespace tickscope::internal

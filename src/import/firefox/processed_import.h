#pragma once

#include "base/text/json_reader.h"
#include "import/origin.h"
#include "model/profile.h"

// Reads the processed format of the Firefox Profiler, which its Download button and samply write.
// Its tables are lists of columns.

namespace tickscope::internal {

bool IsProcessedProfile(Json root);

// Throws Error if the file cannot be used.
Profile ImportProcessedProfile(Json root, const Origin& origin);

}  // namespace tickscope::internal

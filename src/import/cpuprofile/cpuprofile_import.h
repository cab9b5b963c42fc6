#pragma once

#include "base/text/json_reader.h"
#include "import/origin.h"
#include "model/profile.h"

// Reads the .cpuprofile files that `node --cpu-prof`, DevTools, Bun and `tickscope export` write.

namespace tickscope::internal {

bool IsCpuprofile(Json root);

// Throws Error if the file cannot be used. Memory is in proportion to the file's size.
Profile ImportCpuprofile(Json root, const Origin& origin);

}  // namespace tickscope::internal

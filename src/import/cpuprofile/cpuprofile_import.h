#pragma once

#include <memory>

#include "import/common/json_importer.h"

namespace tickscope::internal {

// Reads the .cpuprofile files that `node --cpu-prof`, DevTools, Bun and `tickscope export` write.
std::unique_ptr<JsonImporter> NewCpuprofileImporter();

}  // namespace tickscope::internal

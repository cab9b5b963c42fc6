#pragma once

#include <memory>

#include "import/common/json_importer.h"

namespace tickscope::internal {

// Reads V8's sampling heap profiles, which `--heap`, `node --heap-prof` and DevTools' allocation
// sampling write.
std::unique_ptr<JsonImporter> NewHeapprofileImporter();

}  // namespace tickscope::internal

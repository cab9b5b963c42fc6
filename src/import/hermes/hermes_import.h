#pragma once

#include <memory>

#include "import/common/json_importer.h"

namespace tickscope::internal {

// Reads a sampling profile of Hermes, the engine of React Native. It is named .cpuprofile, but is a
// trace whose "samples" point into "stackFrames".
std::unique_ptr<JsonImporter> NewHermesImporter();

}  // namespace tickscope::internal

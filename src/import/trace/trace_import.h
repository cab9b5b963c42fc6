#pragma once

#include <memory>

#include "import/common/json_importer.h"

namespace tickscope::internal {

// Reads the samples of V8's CPU profiler from a trace of Chrome, DevTools, Electron or Node. Of the
// other events it keeps only the names of threads and the times of tasks.
std::unique_ptr<JsonImporter> NewTraceImporter();

}  // namespace tickscope::internal

#pragma once

#include "model/thread.h"
#include "model/time_range.h"

namespace tickscope::internal {

// Drops all of a finished thread that lies outside `window`. Its samples and gaps still fill its
// time.
void CropThread(Thread& thread, TimeRange window);

}  // namespace tickscope::internal

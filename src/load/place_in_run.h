#pragma once

#include "base/notes.h"
#include "load/recorded_run.h"
#include "model/profile.h"

namespace tickscope::internal {

// Names the threads that were read from `log`, moves them onto the run's clock, and completes them
// with what the recorder saw. With `corrects_states`, the recorder's own ticks count as logging.
void PlaceInRun(const RecordedRun& run, const RecordedLog& log, bool corrects_states,
                Profile& profile, Notes& notes);

}  // namespace tickscope::internal

#pragma once

#include "base/notes.h"
#include "load/recorded_run.h"
#include "model/profile.h"

// Combines a log's profile with what `tickscope run` recorded beside the log.

namespace tickscope::internal {

// Names the threads that were read from `log`, moves them onto the run's clock, and completes them
// with the loop turns and processor readings that the recorder saw. With `corrects_states`, ticks
// in the recorder's own scripts count as logging. It writes to the ProcessRecord that the logs of
// one process share, so two calls must not run at once. `tick_times` is what ExactStacks::Apply()
// returned, or empty.
void PlaceInRun(const RecordedRun& run, const RecordedLog& log, bool corrects_states,
                std::span<const std::optional<Micros>> tick_times, Profile& profile, Notes& notes);

}  // namespace tickscope::internal

#pragma once

#include <optional>
#include <span>

#include "base/notes.h"
#include "load/recorded_run.h"
#include "model/profile.h"

namespace tickscope::internal {

// Gives the only thread of a V8 log the requests that `run --requests` recorded for it, and each of
// its samples a route. The thread must already be on the run's clock. `taken` may have, for each
// sample, the time at which it was taken, on the system's monotonic clock.
void AddRequests(const RecordedRun& run, std::span<const std::optional<Micros>> taken,
                 Profile& profile, Notes& notes);

}  // namespace tickscope::internal

#pragma once

#include <optional>

#include "model/thread.h"

namespace tickscope::internal {

// The median time between consecutive samples, if there are two with different times.
std::optional<Micros> MedianGap(const Thread& thread);

// Gives each sample the weight `thread.interval` and lists the silences between samples as gaps.
// A silence is idle if an idle sample ends it, or if the engine never marks its waits.
void WeighSamples(Thread& thread, bool engine_marks_waits);

}  // namespace tickscope::internal

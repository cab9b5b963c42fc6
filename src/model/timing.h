#pragma once

#include <optional>

#include "model/profile.h"

namespace tickscope::internal {

// The median time between consecutive samples, if there are two with different times.
std::optional<Micros> MedianGap(const Thread& thread);

// Gives each sample the weight `thread.interval` and lists the silences between samples as gaps.
// A silence is idle if an idle sample ends it, or if the engine never marks its waits.
void WeighSamples(Thread& thread, bool engine_marks_waits);

// Some engines keep ticking while they wait, and never say that they are idle: workers of Node 12,
// for one. Makes idle the ticks in the system's wait for events with nothing on the stack, and
// weighs the thread again. Call it once native frames have names.
void MarkSampledWaits(const Profile& profile, Thread& thread, bool engine_marks_waits);

}  // namespace tickscope::internal

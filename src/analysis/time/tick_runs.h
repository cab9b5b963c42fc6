#pragma once

#include <vector>

#include "analysis/time/busy_runs.h"
#include "analysis/time/stack_entries.h"

namespace tickscope::internal {

// Infers all of a thread's busy runs from its ticks alone, in order of time. A run ends where a
// tick shows a return to the event loop; docs/time.md lists the signs of that.
std::vector<BusyRun> CutTicksIntoRuns(const Profile& profile, const StackEntries& entries,
                                      ThreadId thread);

}  // namespace tickscope::internal

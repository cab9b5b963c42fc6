#pragma once

#include <span>
#include <vector>

#include "model/profile.h"

namespace tickscope::internal {

// Consecutive busy ticks of one thread with no visible return to the event loop.
struct BusyRun {
  ThreadId thread{};
  Micros start = 0;  // One interval before its first tick, unless another tick is nearer.
  Micros first_tick = 0;
  Micros end = 0;  // Its last tick.
  bool is_startup = false;
};

// The runs that last at least `min_duration`, thread by thread in order of time. They come from the
// whole stacks of all ticks, because a filter would remove the very signs of a return.
// docs/time.md lists those signs. Threads without times have no runs.
std::vector<BusyRun> FindBusyRuns(const Profile& profile, std::span<const ThreadId> threads,
                                  Micros min_duration);

}  // namespace tickscope::internal

#pragma once

#include <vector>
#include "view/view.h"

namespace tickscope::internal {

// A time in which one thread's event loop is not seen to turn.
struct BusyRun {
  ThreadId thread{};
  Micros start = 0;
  Micros first_tick = 0;  // Its ticks are those from this time to `end`.
  Micros end = 0;
  bool is_startup = false;
  // The callback that it ran, if that may have yielded through setImmediate() and ticks are the
  // only evidence. They seldom land on such a short turn, so the run may really be many.
  FunctionId slice = kNo<FunctionId>;
  bool has_immediates = false;  // A tick shows the loop calling immediates.
};

// The runs that last at least `min_duration`, thread by thread in order of time. They come from the
// loop's recorded turns where there are any, and otherwise from the ticks. No filter applies,
// because it would remove the very signs of a turn. Threads without times have no runs.
std::vector<BusyRun> FindBusyRuns(const View& view, Micros min_duration);

}  // namespace tickscope::internal

#pragma once

#include <vector>

#include "view/view.h"

namespace tickscope::internal {

// A stretch of time in which one thread's event loop is not seen to turn, that is, to go back and
// look for new events. A long one is reported as a stall.
struct BusyRun {
  ThreadId thread{};
  Micros start = 0;
  Micros first_tick = 0;  // Its ticks are those from this time to `end`.
  Micros end = 0;
  bool is_startup = false;
  // Set to the callback that ran if the run may really be many short "slices" of work that yield
  // through setImmediate(). Ticks seldom land on the brief turns between slices, so they cannot
  // rule that out. It is kNo if the loop's turns were recorded.
  FunctionId slice = kNo<FunctionId>;
  bool has_immediates = false;  // A tick shows the loop calling immediates.
  // Most of it is silences that were taken for a late sampler, but may have been short waits.
  bool is_mostly_bridged = false;
};

// Returns the runs that last at least `min_duration`, thread by thread in order of time. They come
// from the loop's recorded turns where there are any, and otherwise from the ticks. All ticks of
// the view's threads are used, because filtering could remove the ones that show a turn. Threads
// without times have no runs.
std::vector<BusyRun> FindBusyRuns(const View& view, Micros min_duration);

}  // namespace tickscope::internal

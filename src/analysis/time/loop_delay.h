#pragma once

#include <optional>
#include <span>

#include "analysis/time/busy_runs.h"
#include "view/view.h"

namespace tickscope::internal {

// How late a timer that repeats every 10 ms would have been. Node's monitorEventLoopDelay()
// measures the same, but includes the 10 ms.
struct LoopDelay {
  Micros p99 = 0;
  Micros max = 0;
};

// Whether the recorder saw the loop of one of the view's threads turn.
bool HasLoopTurns(const View& view);

// Returns the worst delays among the view's main threads, or among its workers if it has no main
// thread. Start-up is left out. Returns nothing unless turns were recorded for one of those
// threads. `runs` must hold all busy runs of the view's threads, however short.
std::optional<LoopDelay> MeasureLoopDelay(const View& view, std::span<const BusyRun> runs);

}  // namespace tickscope::internal

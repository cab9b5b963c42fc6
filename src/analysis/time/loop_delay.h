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

// The worst of the view's main threads, or of its workers if it has only those. Start-up is left
// out. Nothing unless the recorder saw one of these loops turn. `runs` are all those of the view's
// threads, however short.
std::optional<LoopDelay> MeasureLoopDelay(const View& view, std::span<const BusyRun> runs);

}  // namespace tickscope::internal

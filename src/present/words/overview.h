#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/time/cpu_use.h"
#include "analysis/time/loop_delay.h"
#include "view/view.h"

// Words about a view as a whole: its time, its CPU time and the delay of its event loop.

namespace tickscope::internal {

// The line that opens a result and says how much the view holds:
//   21.4 s: 14.9 s busy, 6.5 s idle   14,870 samples
//   21.4 s; 42.8 s in 2 threads: 30.1 s busy, 12.7 s idle   30,102 samples
//   inuse_space: 1.07 MB
std::string DescribeTime(const View& view);

// "busy", or "selected" if the filter selects resting time.
std::string_view NameOfTotalTime(const Filter& filter);

// The name of a measure, which comes from the input, made printable and short.
std::string MeasureLabel(const Measure& measure);

// A short phrase for each argument that is present: "CPU 3.10 s (pool 2.90 s)" and
// "loop delay p99 1.2 ms, max 40 ms".
std::vector<std::string> DescribeProcessLoad(const std::optional<CpuUse>& cpu,
                                             const std::optional<LoopDelay>& delay);

// Two sentences that warn that much of the work was done in the thread pool, which is not sampled.
// Returns none if that is not so.
std::vector<std::string> ExplainBusyPool(const std::optional<CpuUse>& cpu);

}  // namespace tickscope::internal

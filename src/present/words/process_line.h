#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/time/cpu_use.h"
#include "analysis/time/loop_delay.h"

// Words about a whole process: its CPU time and the delay of its event loop.

namespace tickscope::internal {

// A short phrase for each argument that is present: "CPU 3.10 s (pool 2.90 s)" and
// "loop delay p99 1.2 ms, max 40 ms".
std::vector<std::string> DescribeProcessLoad(const std::optional<CpuUse>& cpu,
                                             const std::optional<LoopDelay>& delay);

// Two sentences that warn that much of the work was done in the thread pool, which is not sampled.
// Returns none if that is not so.
std::vector<std::string> ExplainBusyPool(const std::optional<CpuUse>& cpu);

}  // namespace tickscope::internal

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/time/cpu_use.h"
#include "analysis/time/loop_delay.h"

namespace tickscope::internal {

// What is known of the two, as short phrases: "CPU 3.10 s (pool 2.90 s)" and
// "loop delay p99 1.2 ms, max 40 ms".
std::vector<std::string> DescribeProcessLoad(const std::optional<CpuUse>& cpu,
                                             const std::optional<LoopDelay>& delay);

// Two sentences for a program whose work is mostly in the thread pool; otherwise none.
std::vector<std::string> ExplainBusyPool(const std::optional<CpuUse>& cpu);

}  // namespace tickscope::internal

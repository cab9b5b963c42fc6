#include "present/words/process_line.h"

#include <fmt/core.h>

#include "present/words/units.h"

namespace tickscope::internal {

std::vector<std::string> DescribeProcessLoad(const std::optional<CpuUse>& cpu,
                                             const std::optional<LoopDelay>& delay) {
  std::vector<std::string> phrases;
  if (cpu) {
    std::string parts;
    const auto add = [&](Micros time, std::string_view what) {
      if (time < 10'000 || 20 * time < cpu->total) return;
      parts += fmt::format("{}{} {}", parts.empty() ? "" : ", ", what, FormatDuration(time));
    };
    add(cpu->pool.value_or(0), "pool");
    add(cpu->helpers, "helpers");
    add(cpu->sampler, "sampler");
    phrases.push_back("CPU " + FormatDuration(cpu->total) +
                      (parts.empty() ? "" : " (" + parts + ")"));
  }
  if (delay) {
    phrases.push_back(fmt::format("loop delay p99 {}, max {}", FormatDuration(delay->p99),
                                  FormatDuration(delay->max)));
  }
  return phrases;
}

std::vector<std::string> ExplainBusyPool(const std::optional<CpuUse>& cpu) {
  if (!cpu || !cpu->is_mostly_pool()) return {};
  const Micros pool = cpu->pool.value_or(0);
  return {fmt::format("The thread pool took {} of the CPU time, and is not sampled.",
                      FormatWholePercent(Share({pool}, {cpu->total}))),
          "It runs the asynchronous calls of crypto, zlib, fs and dns.lookup."};
}

}  // namespace tickscope::internal

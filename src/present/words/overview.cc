#include "present/words/overview.h"

#include <fmt/core.h>

#include "base/text/unicode.h"
#include "present/words/units.h"

namespace tickscope::internal {

std::string_view NameOfTotalTime(const Filter& filter) {
  return filter.SelectsRestingTime() ? "selected" : "busy";
}

std::string MeasureLabel(const Measure& measure) { return ClipEnd(Printable(measure.name), 40); }

std::string DescribeTime(const View& view) {
  std::string text;
  if (const auto count = view.MergedProfileCount())
    text = "sum of " + FormatCount(*count, "profile") + ": ";
  if (!view.measure.is_time())
    return text + MeasureLabel(view.measure) + ": " +
           FormatAmount(view.total.amount, view.measure.unit);
  if (view.time.wall > 0) {
    // Busy and idle time are summed over the threads. With several threads they add up to the
    // threads' time and not to the wall time, so both are given.
    text = view.threads.size() < 2
               ? FormatDuration(view.time.wall) + ": "
               : fmt::format("{}; {} in {} threads: ", FormatDuration(view.time.wall),
                             FormatDuration(view.time.thread_time), view.threads.size());
  }
  text += fmt::format("{} {}", FormatDuration(view.total.amount), NameOfTotalTime(view.filter));
  const auto add = [&](Micros time, std::string_view what) {
    if (time > 0) text += fmt::format(", {} {}", FormatDuration(time), what);
  };
  add(view.time.idle, "idle");
  add(view.time.unsampled, "unsampled");
  add(view.time.logging, "logging");
  return text + "   " + FormatCount(view.total.ticks, "sample");
}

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
  return {fmt::format("The thread pool took {} of the CPU time{}.",
                      FormatWholePercent(Share({pool}, {cpu->total})),
                      cpu->is_pool_sampled ? "" : ", and is not sampled"),
          "It runs the asynchronous calls of crypto, zlib, fs and dns.lookup."};
}

}  // namespace tickscope::internal

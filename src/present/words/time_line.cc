#include "present/words/time_line.h"

#include <fmt/core.h>

#include "base/text/unicode.h"
#include "present/words/units.h"
#include "view/filter.h"

namespace tickscope::internal {
namespace {

// Whether --state selects waiting or logging ticks. The view's total then includes time that is
// also listed as idle or logging, so it must not be called busy.
bool SelectsRestingTime(const View& view) {
  const Filter& filter = view.filter;
  return filter.states.any() &&
         (filter.Selects(VmState::kAtomicsWait) || filter.Selects(VmState::kLogging));
}

}  // namespace

std::string MeasureLabel(const Measure& measure) { return ClipEnd(Printable(measure.name), 40); }

std::string DescribeTime(const View& view) {
  if (!view.measure.is_time())
    return MeasureLabel(view.measure) + ": " + FormatAmount(view.total.amount, view.measure.unit);
  std::string text;
  if (view.time.wall > 0) {
    // Busy and idle time are summed over the threads. With several threads they add up to the
    // threads' time and not to the wall time, so both are given.
    text = view.threads.size() < 2
               ? FormatDuration(view.time.wall) + ": "
               : fmt::format("{}; {} in {} threads: ", FormatDuration(view.time.wall),
                             FormatDuration(view.time.thread_time), view.threads.size());
  }
  text += FormatDuration(view.total.amount) + (SelectsRestingTime(view) ? " selected" : " busy");
  const auto add = [&](Micros time, std::string_view what) {
    if (time > 0) text += fmt::format(", {} {}", FormatDuration(time), what);
  };
  add(view.time.idle, "idle");
  add(view.time.unsampled, "unsampled");
  add(view.time.logging, "logging");
  return text + "   " + FormatCount(view.total.ticks, "sample");
}

}  // namespace tickscope::internal

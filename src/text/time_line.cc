#include "text/time_line.h"

#include <fmt/core.h>

#include "text/units.h"

namespace tickscope::internal {

std::string DescribeTime(const View& view) {
  std::string text = view.time.wall > 0 ? FormatDuration(view.time.wall) + ": " : "";
  text += FormatDuration(view.total.time) + " busy";
  const auto add = [&](Micros time, std::string_view what) {
    if (time > 0) text += fmt::format(", {} {}", FormatDuration(time), what);
  };
  add(view.time.idle, "idle");
  add(view.time.unsampled, "unsampled");
  add(view.time.logging, "logging");
  return text + "   " + FormatCount(view.total.ticks, "sample");
}

}  // namespace tickscope::internal

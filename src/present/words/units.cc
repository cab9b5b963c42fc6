#include "present/words/units.h"

#include <fmt/core.h>

#include <cstdlib>

namespace tickscope::internal {

std::string FormatDuration(Micros duration) {
  const double ms = ToMs(duration);
  if (duration == 0) return "0 ms";
  if (std::abs(duration) < 9'950) return fmt::format("{:.1f} ms", ms);
  if (std::abs(duration) < 999'500) return fmt::format("{:.0f} ms", ms);
  return fmt::format("{:.{}f} s", ms / 1000, std::abs(duration) < 9'995'000 ? 2 : 1);
}

std::string FormatCount(uint64_t count) {
  std::string text = std::to_string(count);
  for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

std::string FormatCount(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", FormatCount(count), noun, count == 1 ? "" : "s");
}

std::string FormatPercent(double share) { return fmt::format("{:.1f}%", share * 100); }

std::string FormatWholePercent(double share) {
  return share > 0 && share < 0.005 ? "<1%" : fmt::format("{:.0f}%", share * 100);
}

}  // namespace tickscope::internal

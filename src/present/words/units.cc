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

std::string FormatAmount(Amount amount, Unit unit) {
  if (unit == Unit::kMicros) return FormatDuration(amount);
  if (unit == Unit::kCount) return (amount < 0 ? "-" : "") + FormatCount(std::abs(amount));
  if (std::abs(amount) < 1000) return fmt::format("{} B", amount);
  std::string_view prefixes = "kMGTP";
  double size = static_cast<double>(amount) / 1000;
  for (; std::abs(size) >= 999.5 && prefixes.size() > 1; prefixes.remove_prefix(1)) size /= 1000;
  const int decimals = std::abs(size) < 9.995 ? 2 : std::abs(size) < 99.95 ? 1 : 0;
  return fmt::format("{:.{}f} {}B", size, decimals, prefixes.front());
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

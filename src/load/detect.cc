#include "load/detect.h"

#include <algorithm>
#include <array>

#include "base/text/strings.h"
#include "import/folded/folded_import.h"
#include "import/v8/scan/record.h"

namespace tickscope::internal {
namespace {

std::string_view WithoutLeadingSpace(std::string_view text) {
  return text.substr(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
}

bool IsTickProcessorWarning(std::string_view line) {
  constexpr std::array<std::string_view, 8> kStarts = {"Testing v8 version different",
                                                       "(node:",
                                                       "(Use `node",
                                                       "Code move event for unknown",
                                                       "Code delete event for unknown",
                                                       "Code tick event for unknown",
                                                       "unknown code state",
                                                       "line "};
  return std::any_of(kStarts.begin(), kStarts.end(),
                     [&](std::string_view start) { return line.starts_with(start); });
}

}  // namespace

bool HoldsV8Record(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = TakeUntil(text, '\n');
    if (line.empty() || line[0] < 'A' || line[0] > 'z' || !Contains(line, ",")) continue;
    if (KindOfRecord(line) < RecordKind::kIgnored && !EndsInCount(line)) return true;
  }
  return false;
}

std::optional<size_t> FindJsonStart(std::string_view head) {
  std::string_view rest = WithoutLeadingSpace(head);
  while (IsTickProcessorWarning(rest)) {
    TakeUntil(rest, '\n');
    rest = WithoutLeadingSpace(rest);
  }
  const size_t start = head.size() - rest.size();
  if (ConsumePrefix(rest, "[")) rest = WithoutLeadingSpace(rest);
  if (!ConsumePrefix(rest, "{") || !WithoutLeadingSpace(rest).starts_with('"')) return std::nullopt;
  return start;
}

}  // namespace tickscope::internal

#include "formats/merged_comment.h"

#include <fmt/core.h>

#include "base/limits.h"
#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

constexpr std::string_view kMergedMark = "tickscope-merged ";
constexpr std::string_view kMergedVersion = "version=1";

struct MergedField {
  std::string_view start;
  int64_t MergedTotals::*member;
};

constexpr MergedField kMergedFields[] = {{"profiles=", &MergedTotals::profiles},
                                         {"idle_us=", &MergedTotals::idle},
                                         {"unsampled_us=", &MergedTotals::unsampled},
                                         {"logging_us=", &MergedTotals::logging},
                                         {"crashed=", &MergedTotals::crashed}};

}  // namespace

std::string MergedComment(const MergedTotals& totals) {
  std::string comment = fmt::format("{}{}", kMergedMark, kMergedVersion);
  for (const auto& [start, member] : kMergedFields) {
    if (member != &MergedTotals::crashed || totals.crashed > 0)
      comment += fmt::format(" {}{}", start, totals.*member);
  }
  return comment;
}

bool IsMergedComment(std::string_view comment) { return comment.starts_with(kMergedMark); }

std::optional<MergedTotals> ParseMergedComment(std::string_view comment) {
  if (!ConsumePrefix(comment, kMergedMark) || TakeUntil(comment, ' ') != kMergedVersion)
    return std::nullopt;
  MergedTotals totals;
  for (const auto& [start, member] : kMergedFields) {
    if (comment.empty() && member == &MergedTotals::crashed) break;  // It is optional.
    if (!ConsumePrefix(comment, start)) return std::nullopt;
    totals.*member = ParseInteger(TakeUntil(comment, ' ')).value_or(-1);
    if (totals.*member < 0 || totals.*member > kMaxMicros) return std::nullopt;
  }
  return totals;
}

}  // namespace tickscope::internal

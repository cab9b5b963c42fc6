#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/thread.h"

// The comment that makes a pprof file a merged profile. It is a stored format; see docs/fleet.md.

namespace tickscope::internal {

std::string MergedComment(const MergedTotals& totals);

// Whether `comment` claims to be such a comment, of any version.
bool IsMergedComment(std::string_view comment);

// Returns nothing if the comment is damaged or of another version.
std::optional<MergedTotals> ParseMergedComment(std::string_view comment);

}  // namespace tickscope::internal

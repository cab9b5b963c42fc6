#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "view/sum.h"
#include "view/view.h"

namespace tickscope::internal {

// The table of the `top` command: the weights of functions, or of groups of them.

enum class Grouping : uint8_t { kFunction, kTier, kFile, kPackage, kCategory };
inline constexpr std::array<std::string_view, 5> kGroupingNames = {"function", "tier", "file",
                                                                   "package", "category"};

enum class TopOrder : uint8_t { kSelf, kOwn, kTotal };
inline constexpr std::array<std::string_view, 3> kTopOrderNames = {"self", "own", "total"};

struct TopRow {
  SourceFunction what;  // For a group: its name, and the properties that its functions share.
  Totals totals;
};

struct TopTable {
  Grouping grouping = Grouping::kFunction;
  StringPool names;          // Owns the names of the groups.
  std::vector<TopRow> rows;  // Hottest first; only those that were sampled.
};

// The name of the row that a function counts for when grouped by file or by package.
std::string GroupName(const SourceFunction& function, Grouping grouping);

// Grouping::kTier needs a view with Detail::kTier.
TopTable BuildTop(const View& view, Grouping grouping, TopOrder order);

}  // namespace tickscope::internal

#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "view/view.h"

namespace tickscope::internal {

// The three weights of the manual's "What the numbers mean".
struct Totals {
  Weight self;
  Weight own;
  Weight total;
};

// Totals for every function of the view. Recursion counts once.
Table<ViewFunctionId, Totals> TotalsByFunction(const View& view);

enum class Grouping : uint8_t { kFunction, kTier, kFile, kPackage, kCategory };
inline constexpr std::array<std::string_view, 5> kGroupingNames = {"function", "tier", "file",
                                                                   "package", "category"};

enum class TopOrder : uint8_t { kSelf, kOwn, kTotal };
inline constexpr std::array<std::string_view, 3> kTopOrderNames = {"self", "own", "total"};

struct TopRow {
  ViewFunction what;  // A group has a name, and what all its functions have in common.
  Totals totals;
};

struct TopTable {
  Grouping grouping = Grouping::kFunction;
  StringPool names;
  std::vector<TopRow> rows;  // Hottest first; only those that were sampled.
};

// Grouping::kTier needs a view with Detail::kTier.
TopTable BuildTop(const View& view, Grouping grouping, TopOrder order);

}  // namespace tickscope::internal

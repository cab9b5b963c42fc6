#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>

#include "model/vocabulary.h"
#include "source/category.h"

namespace tickscope::internal {

// A function as the user knows it, with source maps applied. Its strings belong to the profile or
// to the SourceReader that described it.
struct SourceFunction {
  std::string_view name;
  std::string_view file;
  uint32_t line = 0;
  uint32_t column = 0;
  FunctionKind kind = FunctionKind::kUnknown;
  Category category = Category::kUnknown;
  Tier tier = Tier::kNone;  // Set only in a view at Detail::kTier.

  bool operator==(const SourceFunction&) const = default;
};

// A total order that does not depend on ids, for breaking ties.
inline bool operator<(const SourceFunction& a, const SourceFunction& b) {
  return std::tie(a.name, a.file, a.line, a.column, a.kind, a.tier) <
         std::tie(b.name, b.file, b.line, b.column, b.kind, b.tier);
}

// How far a line number can be trusted.
enum class Precision : uint8_t {
  kUnplaced,     // The engine gave no position.
  kApproximate,  // The code may have moved on to another line of the same function.
  kExact,
};

}  // namespace tickscope::internal

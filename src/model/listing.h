#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace tickscope::internal {

// The offset of a frame for which JavaScriptCore gave none.
inline constexpr uint64_t kNoBytecodeIndex = UINT32_MAX;

// The last row that starts at or before `offset`, or null.
template <typename Row>
const Row* InstructionAt(const std::vector<Row>& listing, uint64_t offset) {
  const auto after = std::partition_point(listing.begin(), listing.end(),
                                          [&](const Row& row) { return row.offset <= offset; });
  return after == listing.begin() ? nullptr : &*(after - 1);
}

}  // namespace tickscope::internal

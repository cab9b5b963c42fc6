#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

// Bytecode listings, in the one form to which those of all engines are parsed.

namespace tickscope::internal {

// The offset of a frame for which JavaScriptCore gave none.
inline constexpr uint64_t kNoBytecodeIndex = UINT32_MAX;

struct ListedInstruction {
  uint32_t offset = 0;
  uint32_t line = 0;
  int64_t script_offset = -1;  // Only from V8, which gives this in place of a line.
  std::string opcode;          // The same for every operand width.
  std::string text;            // The opcode and its operands.

  bool operator==(const ListedInstruction&) const = default;
};

// Sorted by offset.
using Listing = std::vector<ListedInstruction>;

// JavaScriptCore writes listings separately from its traces. The two are joined by the hash that it
// gives each block of code.
using ListingsByHash = std::map<std::string, Listing, std::less<>>;

// The last row that starts at or before `offset`, or null.
template <typename Row>
const Row* InstructionAt(const std::vector<Row>& listing, uint64_t offset) {
  const auto after = std::partition_point(listing.begin(), listing.end(),
                                          [&](const Row& row) { return row.offset <= offset; });
  return after == listing.begin() ? nullptr : &*(after - 1);
}

}  // namespace tickscope::internal

#pragma once

#include <cstddef>
#include <cstdint>

namespace tickscope::internal {

// What an input may ask for, far above real use. Past a limit the input is refused.
// docs/inputs.md states them for users.
inline constexpr size_t kMaxLineBytes = size_t{256} << 20;
inline constexpr size_t kMaxStackDepth = 65'536;
inline constexpr uint64_t kMaxRepeatCount = 1'000'000;

// Compressed input may expand to the allowance plus the ratio times its own size.
inline constexpr uint64_t kExpansionAllowanceBytes = uint64_t{320} << 20;
inline constexpr uint64_t kMaxExpansionRatio = 400;

constexpr bool ExpansionIsPlausible(uint64_t compressed_bytes, uint64_t expanded_bytes) {
  return expanded_bytes <= kExpansionAllowanceBytes + kMaxExpansionRatio * compressed_bytes;
}

// The sums of one file in a format that gives weights or times outright.
inline constexpr uint64_t kMaxTicks = 1'000'000'000'000;
inline constexpr int64_t kMaxMicros = 1'000'000'000'000'000;

// For outputs that have an entry for each tick.
inline constexpr uint64_t kMaxListedTicks = 100'000'000;

// JSON and pprof take many times their size to parse.
inline constexpr size_t kMaxParsedBytes = size_t{2} << 30;

// What is held in memory in one piece, a line or a file that is parsed whole, may expand less.
constexpr uint64_t MaxHeldExpansion(uint64_t stored_bytes) {
  return (uint64_t{32} << 20) + 100 * stored_bytes;
}

// So may the records of a V8 log, each of which takes memory. They are counted in ticks: any other
// record counts as four, and one more for each 64 bytes. Plain text is always within this limit.
constexpr uint64_t MaxLogCost(uint64_t stored_bytes) { return 2'000'000 + 4 * stored_bytes; }
constexpr uint64_t CostOfOtherRecord(size_t bytes) { return 4 + bytes / 64; }

// The frames, and eighths of names, that the references in a pprof file may add up to.
constexpr uint64_t MaxExpandedReferences(uint64_t file_bytes) {
  return 8'000'000 + 16 * file_bytes;
}

}  // namespace tickscope::internal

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

}  // namespace tickscope::internal

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace tickscope::internal {

// Text must have this many readable bytes after its end.
inline constexpr size_t kTextPadding = 64;

// The two loops that read nearly every byte of a large log, in one instruction set.
struct TextLoops {
  std::string_view name;

  // How many bytes before `a_end` equal those before `b_end`, at most `limit`.
  size_t (*common_suffix)(const char* a_end, const char* b_end, size_t limit);

  // Decodes text that is nothing but ",0x<1 to 15 lower-case hex digits>", any number of times.
  // Stores each value, and the offset of its comma. Returns their count, or nothing for other text.
  // The arrays need room for RoomForAddresses() entries.
  std::optional<size_t> (*decode_addresses)(std::string_view text, uint64_t* values,
                                            uint32_t* offsets);
};

constexpr size_t RoomForAddresses(size_t text_bytes) { return text_bytes / 4 + 2 * kTextPadding; }

// The versions that this processor can run, fastest first. They all give the same results. The last
// uses no vector instructions.
std::span<const TextLoops> SupportedTextLoops();

}  // namespace tickscope::internal

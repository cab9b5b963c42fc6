#pragma once

#include <cstddef>
#include <cstdint>

namespace tickscope::internal {

// The two loops that read nearly every byte of a large log. Each has a SIMD version and a portable
// version with the same results. The names without "Portable" are the fastest for this processor.

// Text must have this many readable bytes after its end.
inline constexpr size_t kTextPadding = 32;

// How many bytes before `a_end` equal those before `b_end`, at most `limit`.
size_t CommonSuffix(const char* a_end, const char* b_end, size_t limit);

// Decodes a run of ",0x<1 to 15 lower-case hex digits>" that starts at `begin`, until `end` or
// anything else. Stores each value, and the distance of its comma from `begin`; the arrays need
// room for a quarter of the text's length. Returns the count, and sets `stop` to where it ended.
size_t DecodeAddresses(const char* begin, const char* end, uint64_t* values, uint32_t* offsets,
                       const char*& stop);

size_t PortableCommonSuffix(const char* a_end, const char* b_end, size_t limit);
size_t PortableDecodeAddresses(const char* begin, const char* end, uint64_t* values,
                               uint32_t* offsets, const char*& stop);

}  // namespace tickscope::internal

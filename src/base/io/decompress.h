#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/io/byte_source.h"

namespace tickscope::internal {

// What gzip and zstd add to a file's name.
inline constexpr std::array<std::string_view, 2> kCompressionEndings = {".gz", ".zst"};

// Whether a stream that starts with `head` is gzip or zstd.
bool IsCompressed(std::string_view head);

// How compressed data ended, if not cleanly.
struct StreamEnd {
  bool is_cut_short = false;  // It stopped before its own end marker.
  uint64_t stray_bytes = 0;   // After the last whole stream. Padding with zeros does not count.
};

// Expands `source`, which starts with `head`. Joined streams are read one after the other. A stream
// that stops early, or that other bytes follow, gives what it has and says so in `end`. A corrupt
// one, or one that expands past the limit, throws Error.
std::unique_ptr<ByteSource> Decompress(std::unique_ptr<ByteSource> source, std::string_view head,
                                       std::string name, StreamEnd& end);

}  // namespace tickscope::internal

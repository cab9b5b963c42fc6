#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "base/io/byte_source.h"

namespace tickscope::internal {

// What gzip and zstd add to a file's name.
inline constexpr std::array<std::string_view, 2> kCompressionEndings = {".gz", ".zst"};

// Whether a stream that starts with `head` is gzip or zstd.
bool IsCompressed(std::string_view head);

// Expands `source`, which starts with `head`. Joined streams are read one after the other. A stream
// that stops early gives what it has and sets `cut_short`; a corrupt one, or one that expands past
// the limit, throws Error.
std::unique_ptr<ByteSource> Decompress(std::unique_ptr<ByteSource> source, std::string_view head,
                                       std::string name, bool& cut_short);

}  // namespace tickscope::internal

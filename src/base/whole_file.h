#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace tickscope::internal {

// Opens a readable regular file and returns its descriptor; otherwise -1, with `errno` set. Never
// blocks on a pipe or opens a device, so it is safe on paths that an input names.
int OpenRegularFile(const std::string& path);

// A copy of such a file's bytes, which stays whole whatever then happens to the file. Nothing, with
// `errno` set, if it cannot be read or is larger than a gibibyte.
std::optional<std::string> ReadWholeFile(const std::string& path);

// Up to `most_bytes` from the start of such a file. Empty if it cannot be read.
std::string ReadStartOfFile(const std::string& path, size_t most_bytes);

}  // namespace tickscope::internal

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/io/files.h"
#include "base/notes.h"

// Keeps a log from being read twice when a compressed copy lies beside it.

namespace tickscope::internal {

// Turns "v8.log.gz" or "v8.log.zst" into "v8.log", and leaves other names as they are.
std::string_view WithoutCompressionEnding(std::string_view name);

// `zstd FILE` and `gzip -k FILE` keep the original, and reading both would double every figure. Of
// files whose paths differ only in such an ending, and whose contents start alike, this keeps one.
void DropCompressedCopies(const Files& disk, std::vector<std::string>& files, Notes& notes);

}  // namespace tickscope::internal

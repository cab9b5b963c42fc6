#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/io/files.h"
#include "base/notes.h"

namespace tickscope::internal {

// "v8.log" for "v8.log.gz" and "v8.log.zst".
std::string_view WithoutCompressionEnding(std::string_view name);

// `zstd FILE` and `gzip -k FILE` keep the original, and reading both would double every figure. Of
// files whose paths differ only in such an ending, and whose contents start alike, this keeps one.
void DropCompressedCopies(const Files& disk, std::vector<std::string>& files, Notes& notes);

}  // namespace tickscope::internal

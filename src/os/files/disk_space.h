#pragma once

#include <cstddef>
#include <string>
#include <system_error>

// Finds out whether files can still be written, for the sake of engines that fail silently.

namespace tickscope::internal {

// Creates a file of that size in `folder`, and removes it again.
std::error_code TryToWriteIn(const std::string& folder, size_t size_bytes);

// Whether the folder's file system has no block left for this user. Cheap enough to call often.
bool IsDiskFull(const std::string& folder);

// Says why the logs in `folder` can grow no further: a full disk, a quota or the limit on file
// size. Returns empty text if they can.
std::string WhyLogsCannotGrow(const std::string& folder);

}  // namespace tickscope::internal

#pragma once

#include <string>
#include <system_error>
#include <vector>

#include "base/io/files.h"

// What the files of every system have in common.

namespace tickscope::internal {

[[noreturn]] void RefuseToRead(const std::string& name, std::error_code error);
[[noreturn]] void RefuseToWrite(const std::string& name, std::error_code error);
// For a file in a run's folder, and for one in the recorder's temporary folder.
[[noreturn]] void RefuseToRecord(const std::string& path, std::error_code error);
[[noreturn]] void RefuseToWriteTool(const std::string& path, std::error_code error);

// Files::List() for RealFiles().
std::vector<std::string> ListOfKind(const std::string& folder, FileStatus::Kind kind);

}  // namespace tickscope::internal

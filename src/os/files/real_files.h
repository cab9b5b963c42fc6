#pragma once

#include <string>

#include "base/io/files.h"

namespace tickscope::internal {

// The files of this machine. If a mapped file is truncated, reading past its new end raises SIGBUS;
// see file_signals.h.
const Files& RealFiles();

// Puts the working folder before a relative path. Unlike RealPath(), it keeps symbolic links.
std::string AbsolutePath(const std::string& path);

// Whether the path itself is a symbolic link, even one that leads nowhere.
bool IsSymbolicLink(const std::string& path);

}  // namespace tickscope::internal

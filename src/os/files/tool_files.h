#pragma once

#include <string>
#include <string_view>

// Creates the temporary files that a recorded program runs or loads. They stay within its reach
// even if it changes its user.

namespace tickscope::internal {

// A path that leads to this process's executable.
inline constexpr const char* kOwnExecutable = "/proc/self/exe";

// Creates a temporary folder from which programs can be run, and returns its path. That path is
// short enough for a "#!" line and needs no quoting. Throws Error if no place is suitable.
std::string CreateTemporaryToolFolder();

// Makes `link` a symbolic link to the real, absolute path of `target`. Throws Error.
void LinkTool(const std::string& link, const std::string& target);

// The path by which programs reach what LinkTool() has linked. Where links cannot be relied on,
// that is the target itself.
std::string PathOfToolLink(const std::string& link);

// Writes a program at `path`, which runs `recorder` with `argument`, the path of a file that holds
// `text` after its first line, and its own arguments. If the recorder can fail to start, it then
// runs `program` instead. Throws Error.
void WriteToolScript(const std::string& path, const std::string& recorder,
                     std::string_view argument, std::string_view text, const std::string& program);

// Creates the file and its folders, unless it exists. Other processes see all of it or nothing.
// Throws Error.
void WriteToolFile(const std::string& path, std::string_view contents, unsigned mode = 0644);

}  // namespace tickscope::internal

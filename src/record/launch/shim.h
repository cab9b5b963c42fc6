#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "os/process/launch.h"
#include "record/launch/tool_folder.h"

namespace tickscope::internal {

// A shim stands in for an engine's program, and starts that program with the recording flags. It is
// a script that runs this executable with the argument below.
inline constexpr std::string_view kShimArgument = "--internal-shim";

// Writes a shim at `path`. `program` is the path of the real program, or a name that the shim looks
// for on PATH each time it runs.
void WriteShim(const std::string& path, const std::string& program, const ToolFolder& tools);

// Returns the program that this process should become when the system runs a shim. `words` are the
// shim's path and its arguments. A program that cannot be recorded is started unchanged. Throws
// Error if there is no such program.
Launch LaunchOfShim(const std::vector<std::string>& words);

}  // namespace tickscope::internal

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "os/process/launch.h"
#include "record/launch/tool_folder.h"

namespace tickscope::internal {

// A shim stands in for an engine's program, and starts that with the recording flags. It is a
// script whose interpreter is this binary: a shell would change the environment on the way.
inline constexpr std::string_view kShimArgument = "--internal-shim";

// `program` is a path, or a name that is looked for on PATH each time.
void WriteShim(const std::string& path, const std::string& program, const ToolFolder& tools);

// What this process should become when the system runs a shim. `words` are the shim's path and its
// arguments. A process that cannot be recorded is started as it is. Throws Error if there is no
// such program.
Launch LaunchOfShim(const std::vector<std::string>& words);

}  // namespace tickscope::internal

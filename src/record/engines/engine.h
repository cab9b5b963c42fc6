#pragma once

#include <optional>
#include <string_view>

#include "os/process/launch.h"
#include "record/launch/tool_folder.h"
#include "run_folder/run_file.h"

// The JavaScript engines that `tickscope run` can record.

namespace tickscope::internal {

// Changes `launch` so that the program writes its profile into `tools.logs()`, under a name that
// ParseRecordedName() reads. Returns what it knows of the script and of the process's role. For the
// command itself this runs in the recorder, and for every later process in a shim. Throws Error.
using PrepareEngine = RecordedProcess(const RecordOptions& options, const ToolFolder& tools,
                                      Launch& launch);

struct Engine {
  std::string_view name;  // The name of its program.
  PrepareEngine* prepare;
};

// Each of these is defined in a file of its own, such as node_engine.cc.
PrepareEngine PrepareBun, PrepareDeno, PrepareDuktape, PrepareJsc, PrepareNode;

inline constexpr Engine kEngines[] = {
    // clang-format off
    {"node", PrepareNode},
    {"nodejs", PrepareNode},
    {"deno", PrepareDeno},
    {"bun", PrepareBun},
    {"jsc", PrepareJsc},
    {"tickscope-duk", PrepareDuktape},
    // clang-format on
};

// Finds the engine by the program's name, which may end in a version: "/usr/bin/node-22".
std::optional<Engine> EngineOf(std::string_view program);

}  // namespace tickscope::internal

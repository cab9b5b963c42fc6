#pragma once

#include <string_view>
#include <vector>

#include "os/process/launch.h"
#include "record/launch/tool_folder.h"
#include "run_folder/run_file.h"

namespace tickscope::internal {

// How to record one kind of JavaScript runtime.
struct Engine {
  std::string_view name;  // Of its program.

  // Changes `launch` so that the program writes its profile into `tools.logs()`, under a name that
  // ParseRecordedName() reads. Returns what it knows of the script and the process's role. It runs
  // in the recorder for the command itself, and in a shim for every later process. Throws Error.
  RecordedProcess (*prepare)(const RecordOptions& options, const ToolFolder& tools, Launch& launch);
};

// Each is defined in the file of its name.
Engine DenoEngine();
Engine DuktapeEngine();
Engine NodeEngine();

// In jsc_engines.cc.
Engine BunEngine();
Engine JscEngine();

std::vector<Engine> AllEngines();

// By the program's name, which may carry a version: "/usr/bin/node-22".
std::optional<Engine> EngineOf(std::string_view program);

}  // namespace tickscope::internal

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

// The table of engines: the name of a program, and the function that prepares it. That function is
// defined in a file of its own, such as node_engine.cc.
#define TICKSCOPE_ENGINES(ROW) \
  ROW("node", PrepareNode)     \
  ROW("nodejs", PrepareNode)   \
  ROW("deno", PrepareDeno)     \
  TICKSCOPE_NATIVE_ENGINES(ROW)

// These need Launch::before_exec, which the WebAssembly build lacks.
#ifdef __EMSCRIPTEN__
#define TICKSCOPE_NATIVE_ENGINES(ROW)
#else
#define TICKSCOPE_NATIVE_ENGINES(ROW) \
  ROW("bun", PrepareBun)              \
  ROW("jsc", PrepareJsc)              \
  ROW("tickscope-duk", PrepareDuktape)
#endif

#define TICKSCOPE_DECLARE_ENGINE(name, prepare) PrepareEngine prepare;
#define TICKSCOPE_LIST_ENGINE(name, prepare) {name, prepare},
TICKSCOPE_ENGINES(TICKSCOPE_DECLARE_ENGINE)
inline constexpr Engine kEngines[] = {TICKSCOPE_ENGINES(TICKSCOPE_LIST_ENGINE)};

// Finds the engine by the program's name, which may end in a version: "/usr/bin/node-22".
std::optional<Engine> EngineOf(std::string_view program);

}  // namespace tickscope::internal

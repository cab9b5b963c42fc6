#include "record/launch/shim.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text/strings.h"
#include "os/clock.h"
#include "os/files/real_files.h"
#include "record/engines/engine.h"
#include "record/output_folder.h"

namespace tickscope::internal {
namespace {

// A shim sets this variable to its process id when it hands over to a wrapper script. If a shim
// finds its own id there, that wrapper has led back to a shim.
constexpr const char* kWrappedVariable = "TICKSCOPE_WRAPPED";

// Finds the real program in the folders that follow the shims on PATH. A version manager's wrapper
// script may search PATH itself and so come back to the shim. Scripts are then skipped, which ends
// the loop.
std::string ProgramBehindShim(const std::string& name, const ToolFolder& tools) {
  std::vector<std::string> folders = SearchPath();
  const auto own = std::find(folders.begin(), folders.end(), tools.shims());
  if (own != folders.end()) folders.erase(folders.begin(), own);
  std::erase(folders, tools.shims());
  const bool came_back =
      RealFiles().Variable(kWrappedVariable) == std::to_string(IdAfterExecute().value_or(0));
  for (const std::string& folder : folders) {
    const auto program = FindProgram(name, {folder});
    if (program && (!came_back || InterpreterOf(*program).empty())) return *program;
  }
  throw Error(name + ": not found on PATH");
}

// Adds the engine's recording flags to `launch`, and lists this process in the run file.
Launch Recorded(Launch launch, const Engine& engine, const ToolFolder& tools) {
  Notes unheard;
  const auto run = ReadRunFile(RealFiles(), tools.logs(), unheard);
  if (!run) return launch;
  RequireRoomForLog(tools.logs());
  RecordedProcess process = engine.prepare(run->options, tools, launch);
  process.process_id = IdAfterExecute().value_or(0);
  process.started_ms = WallClockMs();
  process.engine = engine.name;
  if (process.process_id != 0) {
    LineWriter(RunFilePath(tools.logs()), LineWriter::Mode::kAppend).Add(ProcessLine(process));
  } else {
    // preload/windows_children.cjs adds the line, with the id that only the process itself knows.
    launch.environment.emplace_back("TICKSCOPE_PROCESS_LINE", ProcessLine(process));
  }
  return launch;
}

}  // namespace

void WriteShim(const std::string& path, const std::string& program, const ToolFolder& tools) {
  WriteToolScript(path, tools.recorder(), kShimArgument, tools.path() + "\n" + program, program);
}

Launch LaunchOfShim(const std::vector<std::string>& words) {
  const auto shim = words.empty() ? std::nullopt : RealFiles().ReadWhole(words.front());
  std::string_view text = shim ? std::string_view(*shim) : "";
  if (!TakeUntil(text, '\n').ends_with(kShimArgument))
    throw Error("{} is for the shims of `tickscope run` alone", kShimArgument);
  const ToolFolder tools{std::string(TakeUntil(text, '\n'))};
  Launch launch{std::string(text), words};
  launch.arguments.front() = launch.program;
  if (BaseName(launch.program) == launch.program)
    launch.program = ProgramBehindShim(launch.program, tools);
  if (!InterpreterOf(launch.program).empty())
    launch.environment.emplace_back(kWrappedVariable,
                                    std::to_string(IdAfterExecute().value_or(-1)));
  try {
    if (const auto engine = EngineOf(launch.program)) return Recorded(launch, *engine, tools);
  } catch (const Error&) {
    // Run the program unrecorded. Print nothing, since standard error belongs to the program.
    return launch;
  }
  return launch;
}

}  // namespace tickscope::internal

#include "record/recorder.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/error.h"
#include "base/text/strings.h"
#include "record/engines/engine.h"
#include "record/launch/shim.h"
#include "record/monitor/cpu_monitor.h"
#include "record/output_folder.h"

namespace tickscope::internal {
namespace {

// Sets `errno` if there is no such program.
std::optional<Launch> LaunchOfCommand(const std::vector<std::string>& command) {
  Launch launch{command.front(), command};
  if (!Contains(launch.program, "/")) {
    launch.program = FindProgram(launch.program, SearchPath()).value_or("");
  }
  if (access(launch.program.c_str(), X_OK) != 0) return std::nullopt;
  // A script that names an engine by its path would go past the shims.
  std::vector<std::string> words = CommandInWrapper(launch.program);
  if (words.empty()) {
    words = InterpreterOf(launch.program);
    words.push_back(launch.program);
  }
  if (words.size() > 1 && Contains(words.front(), "/") && EngineOf(words.front())) {
    launch.program = words.front();
    words.insert(words.end(), command.begin() + 1, command.end());
    launch.arguments = std::move(words);
  }
  return launch;
}

// Only for engines that are installed, as scripts ask PATH which ones are.
void PutShimsOnPath(const ToolFolder& tools, Launch& launch) {
  std::string path = tools.shims();
  const std::vector<std::string> folders = SearchPath();
  for (const std::string& folder : folders) path += ":" + folder;
  for (const Engine& engine : AllEngines()) {
    const std::string name(engine.name);
    if (FindProgram(name, folders)) WriteShim(tools.shims() + "/" + name, name, tools);
  }
  launch.environment.emplace_back("PATH", path);
}

// Once the command has started, nothing may stop the recorder.
void AddLineOrNote(std::string_view line, RunFolder& folder, Notes& notes) {
  try {
    folder.AddToRunFile(line);
  } catch (const Error& error) {
    notes.Add("run-file-incomplete", error.what());
  }
}

Ending RunRecorded(Launch launch, const RunFile& run, RunFolder& folder, const ToolFolder& tools,
                   Notes& notes) {
  const auto engine = EngineOf(launch.program);
  RecordedProcess process =
      engine ? engine->prepare(run.options, tools, launch) : RecordedProcess();
  PutShimsOnPath(tools, launch);
  CpuMonitor cpu(folder.path(), run.started_ms);
  RequireRoomForLog(folder.path());
  process.started_ms = WallClockMs();
  const auto on_start = [&](int64_t process_id) {
    if (!engine) return;
    process.process_id = process_id;
    process.engine = engine->name;
    AddLineOrNote(ProcessLine(process), folder, notes);
  };
  const auto look = [&] {
    folder.NoticeFullDisk();
    return cpu.Look();
  };
  return Supervise(launch, !engine || process.is_launcher, {on_start, look});
}

// Returns whether the folder holds a recording. If not, `notes` say why.
bool FinishRun(const Ending& ending, RunFolder& folder, Notes& notes) {
  if (folder.WasRemoved()) {
    notes.Add("folder-removed",
              "the folder was removed or emptied during the run, and the recording with it; name "
              "one with -o that the command leaves alone",
              {folder.path()});
    return false;
  }
  const RunEnd end{ending.status, ending.signal, ending.cpu_us, folder.FindWriteError()};
  AddLineOrNote(EndLine(end), folder, notes);
  if (!end.write_error.empty()) NoteWriteError(end.write_error, folder.path(), notes);
  if (folder.HoldsLogs()) return true;
  if (end.write_error.empty()) {
    notes.Add(
        "nothing-recorded",
        "nothing was recorded: the command ran no JavaScript, or started its engine by a full "
        "path; give that engine as the command, or let PATH find it");
  }
  return false;
}

Recording NotStarted(const std::string& name, int error_number, Notes& notes) {
  notes.Add("not-started",
            error_number == ENOENT
                ? "command not found; check its spelling, or give its path"
                : fmt::format("cannot be run: {}; for a script, name its engine: `tickscope run -- "
                              "node app.js`",
                              std::strerror(error_number)),
            {name});
  return {.ending = {.status = StatusOfFailedStart(error_number), .start_error = error_number}};
}

}  // namespace

Recording RecordCommand(const std::vector<std::string>& command, const RecordOptions& options,
                        const std::optional<std::string>& folder, Notes& notes) {
  const auto launch = LaunchOfCommand(command);
  if (!launch) return NotStarted(command.front(), errno, notes);
  HoldClosedStreams();
  const RunFile description{command, WallClockMs(), options};
  RunFolder run(folder, description);
  const ToolFolder tools = ToolFolder::Create(run.path());
  Ending ending;
  try {
    ending = RunRecorded(*launch, description, run, tools, notes);
  } catch (const Error&) {
    tools.Remove();
    throw;
  }
  if (ending.survivors == 0) {
    tools.Remove();
  } else {
    run.Keep();
    notes.Add("still-running",
              fmt::format("the command left {} running, whose logs may still grow; remove {} "
                          "when all have ended",
                          ending.survivors == 1 ? "a process" : "processes", tools.path()));
  }
  if (ending.start_error != 0) return NotStarted(command.front(), ending.start_error, notes);
  if (!FinishRun(ending, run, notes)) return {.ending = ending};
  run.Keep();
  return {run.path(), ending};
}

}  // namespace tickscope::internal

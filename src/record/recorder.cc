#include "record/recorder.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text/strings.h"
#include "os/clock.h"
#include "os/files/folders.h"
#include "os/files/real_files.h"
#include "record/engines/engine.h"
#include "record/launch/shim.h"
#include "record/monitor/run_monitor.h"
#include "record/output_folder.h"

namespace tickscope::internal {
namespace {

constexpr std::string_view kHoldMarker = ".held-";

// The words of a shell script that is only `exec "A" "B" "$@"`, like those that Yarn writes for
// itself and puts on PATH. Empty for other files.
std::vector<std::string> CommandInWrapper(const std::string& program) {
  const std::string text = RealFiles().ReadStart(program, size_t{16} << 10);
  std::string_view rest = text;
  if (!ConsumePrefix(rest, "#!/bin/sh\n")) return {};
  rest = Trim(rest);
  if (!ConsumePrefix(rest, "exec")) return {};
  std::vector<std::string> words;
  while (rest != " \"$@\"") {
    const char quote = rest.size() > 1 && rest[0] == ' ' ? rest[1] : '\0';
    if (quote != '"' && quote != '\'') return {};
    rest.remove_prefix(2);
    if (words.emplace_back(TakeUntil(rest, quote)).find_first_of("$`\\") != std::string::npos)
      return {};
  }
  return words;
}

// A script that names an engine by its path would bypass the shims. For such a script, changes
// `launch` to start that engine directly.
void SeeThroughScript(Launch& launch) {
  std::vector<std::string> words = CommandInWrapper(launch.program);
  if (words.empty()) {
    words = InterpreterOf(launch.program);
    words.push_back(launch.program);
  }
  if (words.size() > 1 && Contains(words.front(), "/") && EngineOf(words.front())) {
    launch.program = words.front();
    words.insert(words.end(), launch.arguments.begin() + 1, launch.arguments.end());
    launch.arguments = std::move(words);
  }
}

// Only engines that are installed get a shim, because scripts search PATH to learn which engines
// there are.
void PutShimsOnPath(const ToolFolder& tools, Launch& launch) {
  std::vector<std::string> folders = SearchPath();
  for (const Engine& engine : kEngines) {
    const std::string name(engine.name);
    if (FindProgram(name, folders)) WriteShim(tools.shims() + "/" + name, name, tools);
  }
  folders.insert(folders.begin(), tools.shims());
  launch.environment.emplace_back("PATH", JoinSearchPath(folders));
}

// Once the command has started, nothing may stop the recorder. So a failure to write becomes a
// note.
void AddLineOrNote(std::string_view line, OutputFolder& folder, Notes& notes) {
  try {
    folder.AddToRunFile(line);
  } catch (const Error& error) {
    notes.Add("run-file-incomplete", error.what());
  }
}

Ending RunRecorded(Launch launch, const RunFile& run, OutputFolder& folder, const ToolFolder& tools,
                   Notes& notes) {
  tools.Link(folder.path());
  const auto engine = EngineOf(launch.program);
  RecordedProcess process =
      engine ? engine->prepare(run.options, tools, launch) : RecordedProcess();
  PutShimsOnPath(tools, launch);
  const std::unique_ptr<RunMonitor> monitor = StartRunMonitor(folder, run);
  RequireRoomForLog(folder.path());
  process.started_ms = WallClockMs();
  const auto on_start = [&](int64_t process_id) {
    if (!engine) return;
    process.process_id = process_id;
    process.engine = engine->name;
    AddLineOrNote(ProcessLine(process), folder, notes);
  };
  // preload/before_end.cjs keeps these markers.
  const auto holds_signal = [&](int64_t process_id, int signal) {
    return RealFiles()
        .Status(fmt::format("{}/{}{}-{}", folder.path(), kHoldMarker, process_id, signal))
        .has_value();
  };
  const auto recorded_processes = [&] {
    std::vector<int64_t> ids;
    Notes unheard;
    const RunFile so_far = ReadRunFile(RealFiles(), folder.path(), unheard).value_or(RunFile());
    ids.reserve(so_far.processes.size());
    for (const RecordedProcess& listed : so_far.processes) ids.push_back(listed.process_id);
    return ids;
  };
  const Ending ending =
      Supervise(launch, !engine || process.is_launcher,
                {on_start, [&] { return monitor->Look(); }, holds_signal, recorded_processes});
  for (const std::string& name : NamesIn(folder.path())) {
    if (name.starts_with(kHoldMarker)) RemoveFile(PathIn(folder.path(), name));
  }
  monitor->Finish(notes);
  return ending;
}

// Returns whether the folder holds a recording. If not, `notes` say why.
bool FinishRun(const Ending& ending, OutputFolder& folder, Notes& notes) {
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

Recording NotStarted(const std::string& name, std::error_code error, Notes& notes) {
  notes.Add("not-started",
            error == std::errc::no_such_file_or_directory
                ? "command not found; check its spelling, or give its path"
                : fmt::format("cannot be run: {}; for a script, name its engine: `tickscope run -- "
                              "node app.js`",
                              error.message()),
            {name});
  return {.ending = {.status = StatusOfFailedStart(error), .start_error = error}};
}

}  // namespace

Recording RecordCommand(const std::vector<std::string>& command, const RecordOptions& options,
                        const std::optional<std::string>& folder, Notes& notes,
                        std::string_view output_name) {
  Launch launch{ProgramNamed(command.front()), command};
  if (const std::error_code error = CheckRunnable(launch.program))
    return NotStarted(command.front(), error, notes);
  SeeThroughScript(launch);
  HoldClosedStreams();
  const RunFile description{command, WallClockMs(), options};
  OutputFolder run(folder, description);
  if (!output_name.empty()) launch.output_file = PathIn(run.path(), output_name);
  const ToolFolder tools(CreateTemporaryToolFolder());
  Ending ending;
  try {
    ending = RunRecorded(launch, description, run, tools, notes);
  } catch (const Error&) {
    RemoveFolderAndContents(tools.path());
    throw;
  }
  if (ending.survivors == 0) {
    RemoveFolderAndContents(tools.path());
  } else {
    run.Keep();
    notes.Add("still-running",
              fmt::format("the command left {} running, whose logs may still grow; remove {} "
                          "when all have ended",
                          ending.survivors == 1 ? "a process" : "processes", tools.path()));
  }
  if (ending.start_error) return NotStarted(command.front(), ending.start_error, notes);
  if (!FinishRun(ending, run, notes)) return {.ending = ending};
  run.Keep();
  return {run.path(), ending};
}

}  // namespace tickscope::internal

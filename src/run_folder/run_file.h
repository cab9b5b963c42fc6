#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/io/files.h"
#include "base/notes.h"
#include "model/time_range.h"
#include "run_folder/json_lines.h"

namespace tickscope::internal {

// The run file makes a folder a recorded run. It lists the command, its processes and how it ended.
// It is a stored format: see docs/recording.md.
inline constexpr std::string_view kRunFileName = "tickscope-run.jsonl";

// The options of `tickscope run` that decide what is recorded.
struct RecordOptions {
  int64_t interval_us = 1000;
  bool ics = false;
  bool timers = false;
  bool bytecode = false;
  bool all_lines = false;
  bool deopts = false;
  bool heap = false;
  bool requests = false;
  bool exact_stacks = true;  // Take a stack from outside at each tick, where that is possible.
  TimeRange window;          // Only this part of the run counts.
};

// One process that was started with an engine's recording flags.
struct RecordedProcess {
  int64_t process_id = 0;
  int64_t started_ms = 0;
  std::string engine;
  std::string script;        // As given on its command line; empty if there is none.
  bool is_launcher = false;  // It is a package manager, which only starts the real program.
  bool logs_deopts = false;
  std::optional<std::vector<std::string>> v8_flags;  // The V8 flags that may change its speed.
  bool has_maglev_turned_off = false;  // By the recorder, because that Maglev keeps no lines.

  // Whether the process has libuv's thread pool.
  bool has_pool() const { return engine.starts_with("node"); }
};

// How the command ended.
struct RunEnd {
  int exit_status = 0;      // As a shell gives it.
  int signal = 0;           // The signal that killed the command, or 0.
  Micros cpu_us = 0;        // Used by the command and all that it started.
  std::string write_error;  // Why the logs may be cut short; empty if they are whole.
};

// The contents of a run file. Its `started_ms` times are milliseconds since 1970.
struct RunFile {
  std::vector<std::string> command;
  int64_t started_ms = 0;
  RecordOptions options;
  std::vector<RecordedProcess> processes;  // In the order in which they were listed.
  bool awaits_end = true;                  // False for release 1.0, whose runs never have an `end`.
  bool is_attached = false;  // The processes were already running, and may have run on.
  std::optional<RunEnd> end;
};

std::string RunFilePath(const std::string& folder);

// The path of the folder's run file, which may have been compressed. Nothing if there is none.
std::optional<std::string> FindRunFile(const Files& files, const std::string& folder);

// The lines of a run file: the header, then one for each process, then the end.
std::string HeaderLine(const RunFile& run);
std::string ProcessLine(const RecordedProcess& process);
std::string EndLine(const RunEnd& end);

// Reads a line that ProcessLine() wrote. Returns nothing for a line of another kind.
std::optional<RecordedProcess> ReadProcessLine(Json line);

// If the header is damaged, adds a note and returns nothing. Throws Error, which names `path`, if
// the text is in a newer version of the format.
std::optional<RunFile> ParseRunFile(std::string_view text, const std::string& path, Notes& notes);

// Parses the folder's run file in the same way. Returns nothing if there is none.
std::optional<RunFile> ReadRunFile(const Files& files, const std::string& folder, Notes& notes);

// Tells the user, once, what a RunEnd::write_error means.
void NoteWriteError(std::string_view error, const std::string& folder, Notes& notes);

// The facts in the name of a file that an engine wrote into a run's folder.
struct RecordedName {
  int64_t process_id = 0;
  int64_t opened_ms = 0;  // When the clock in the file was 0.
};

// "profile-PID-MS": the name, without its ending, for the output of an engine other than V8.
std::string RecordedStem(const RecordedName& name);

// Reads isolate-ADDRESS-[PID-]PID-MS-v8.log and profile-PID-MS.ENDING; either may be compressed.
std::optional<RecordedName> ParseRecordedName(std::string_view file_name);

// The name of the file that holds one thread's heap samples. The main thread's number is 0.
std::string HeapFileName(const RecordedName& name, size_t thread);

// Reads such a name, which may end as a compressed file's does.
std::optional<RecordedName> ParseHeapFileName(std::string_view file_name);
bool IsHeapFileOfWorker(std::string_view file_name);

// Whether a file of this name in a run's folder is a part of the recording.
bool IsNamedAsPartOfRun(std::string_view file_name);

}  // namespace tickscope::internal

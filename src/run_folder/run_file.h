#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/io/files.h"
#include "base/notes.h"
#include "run_folder/json_lines.h"

namespace tickscope::internal {

// The file that makes a folder a recorded run. It is a stored format: see docs/recording.md.
inline constexpr std::string_view kRunFileName = "tickscope-run.jsonl";

struct RecordOptions {
  int64_t interval_us = 1000;
  bool ics = false;
  bool timers = false;
  bool bytecode = false;
  bool all_lines = false;
  bool deopts = false;
};

struct RecordedProcess {
  int64_t process_id = 0;
  int64_t started_ms = 0;
  std::string engine;
  std::string script;        // As given on its command line; empty if there is none.
  bool is_launcher = false;  // A package manager, which only starts what is to be measured.
  bool logs_deopts = false;
  std::optional<std::vector<std::string>> v8_flags;  // Those that may change its speed.

  bool has_pool() const { return engine.starts_with("node"); }  // libuv's.
};

// How the command ended.
struct RunEnd {
  int exit_status = 0;      // As a shell gives it.
  int signal = 0;           // The one that killed it, if any.
  Micros cpu_us = 0;        // Of the command and all that it started.
  std::string write_error;  // Why the logs could not be written to their ends, if so.
};

// Times are milliseconds since 1970.
struct RunFile {
  std::vector<std::string> command;
  int64_t started_ms = 0;
  RecordOptions options;
  std::vector<RecordedProcess> processes;  // In the order in which they were listed.
  bool awaits_end = true;                  // False for release 1.0, whose runs never have an `end`.
  std::optional<RunEnd> end;
};

std::string RunFilePath(const std::string& folder);

// The path of the folder's run file, which may have been compressed. Nothing if there is none.
std::optional<std::string> FindRunFile(const Files& files, const std::string& folder);

// The lines of a run file: the header, then one for each process, then the end.
std::string HeaderLine(const RunFile& run);
std::string ProcessLine(const RecordedProcess& process);
std::string EndLine(const RunEnd& end);

// Nothing for a line of another kind.
std::optional<RecordedProcess> ReadProcessLine(Json line);

// Nothing, with a note, if the header is damaged. Throws Error, which names `path`, if the text is
// of a newer version.
std::optional<RunFile> ParseRunFile(std::string_view text, const std::string& path, Notes& notes);

// The same for the folder's run file. Nothing if it has none.
std::optional<RunFile> ReadRunFile(const Files& files, const std::string& folder, Notes& notes);

// Tells the user, once, what a RunEnd::write_error means.
void NoteWriteError(std::string_view error, const std::string& folder, Notes& notes);

// What the name of an engine's output in a run's folder says.
struct RecordedName {
  int64_t process_id = 0;
  int64_t opened_ms = 0;  // When the clock in the file was 0.
};

// "profile-PID-MS": the name, without its ending, for the output of an engine other than V8.
std::string RecordedStem(const RecordedName& name);

// Reads isolate-ADDRESS-[PID-]PID-MS-v8.log and profile-PID-MS.ENDING; either may be compressed.
std::optional<RecordedName> ParseRecordedName(std::string_view file_name);

// Whether a file of this name in a run's folder is a part of the recording.
bool IsNamedAsPartOfRun(std::string_view file_name);

}  // namespace tickscope::internal

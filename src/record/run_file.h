#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tickscope::internal {

// The file that makes a folder a recorded run. It is a stored format: see docs/recording.md.
inline constexpr std::string_view kRunFileName = "tickscope-run.jsonl";

struct RecordOptions {
  int64_t interval_us = 1000;
  bool ics = false;
  bool timers = false;
  bool bytecode = false;
  bool all_lines = false;
};

struct RecordedProcess {
  int64_t process_id = 0;
  int64_t started_ms = 0;
  std::string engine;
  std::string script;        // As given on its command line; empty if there is none.
  bool is_launcher = false;  // A package manager, which only starts what is to be measured.
};

// Times are those of WallClockMs().
struct RunFile {
  std::vector<std::string> command;
  int64_t started_ms = 0;
  RecordOptions options;
  std::vector<RecordedProcess> processes;  // In the order in which they were listed.
};

// Milliseconds since 1970: the clock that V8 can put in a log's name.
int64_t WallClockMs();

std::string RunFilePath(const std::string& folder);

// Writes all but the processes. Throws Error if the folder already has a run file.
void CreateRunFile(const std::string& folder, const RunFile& run);

// Many processes may do this at once. Throws Error.
void AppendToRunFile(const std::string& folder, const RecordedProcess& process);

// Throws Error, which names `path`, if the text is damaged or of a newer version.
RunFile ParseRunFile(std::string_view text, const std::string& path);

// Nothing if the folder has no run file. Throws as ParseRunFile() does.
std::optional<RunFile> ReadRunFile(const std::string& folder);

// What the name of an engine's output in a run's folder says.
struct RecordedName {
  int64_t process_id = 0;
  int64_t opened_ms = 0;  // When the clock in the file was 0.
};

// "profile-PID-MS", for an engine that starts now in this process.
std::string RecordedStemOfThisProcess();

// Reads isolate-ADDRESS-[PID-]PID-MS-v8.log and profile-PID-MS.ENDING; either may be compressed.
std::optional<RecordedName> ParseRecordedName(std::string_view file_name);

}  // namespace tickscope::internal

#include "record/run_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>

#include "base/error.h"
#include "base/json_reader.h"
#include "base/json_writer.h"
#include "base/mapped_file.h"
#include "base/strings.h"

namespace tickscope::internal {
namespace {

constexpr std::string_view kRunFormat = "tickscope-run";
constexpr int64_t kRunVersion = 1;

// Far enough ahead for any clock, and near enough that differences fit in microseconds.
constexpr bool IsWallTime(int64_t ms) { return ms >= 0 && ms < 100'000'000'000'000; }

// One write, so that lines of different processes never mix.
void WriteRunLine(const std::string& folder, StringSink& json, int open_flags) {
  const std::string path = RunFilePath(folder);
  const std::string line = json.text() + "\n";
  const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | open_flags, 0666);
  const bool written =
      file >= 0 && write(file, line.data(), line.size()) == static_cast<ssize_t>(line.size());
  const std::string problem = LastSystemError();
  if (file >= 0) close(file);
  if (!written)
    throw Error(fmt::format("{}: cannot write: {}; name another folder with -o", path, problem));
}

[[noreturn]] void RefuseRunLine(const std::string& path, size_t line) {
  throw Error(
      fmt::format("{}:{}: damaged; delete this file to read the logs without it", path, line));
}

JsonDocument ParseRunLine(std::string_view text, const std::string& path, size_t line) {
  try {
    return {std::string(text), path};
  } catch (const Error&) {
    RefuseRunLine(path, line);
  }
}

RunFile ReadRunHeader(Json header, const std::string& path) {
  const int64_t version = header["version"].Integer().value_or(0);
  if (header["format"].String() != kRunFormat || version < 1) RefuseRunLine(path, 1);
  if (version > kRunVersion) {
    throw Error(fmt::format(
        "{}: the run is stored in version {} of the format, and this tickscope reads version {}; "
        "update tickscope",
        path, version, kRunVersion));
  }
  RunFile run{.started_ms = header["started_ms"].Integer().value_or(-1)};
  if (!IsWallTime(run.started_ms)) RefuseRunLine(path, 1);
  for (size_t i = 0; i < header["command"].size(); ++i)
    run.command.emplace_back(header["command"][i].String().value_or(""));
  run.options.interval_us = header["interval_us"].Integer().value_or(run.options.interval_us);
  run.options.ics = header["ics"].Boolean().value_or(false);
  run.options.timers = header["timers"].Boolean().value_or(false);
  run.options.bytecode = header["bytecode"].Boolean().value_or(false);
  run.options.all_lines = header["all_lines"].Boolean().value_or(false);
  return run;
}

}  // namespace

int64_t WallClockMs() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

std::string RunFilePath(const std::string& folder) {
  return fmt::format("{}{}{}", folder, folder.ends_with('/') ? "" : "/", kRunFileName);
}

void CreateRunFile(const std::string& folder, const RunFile& run) {
  StringSink line;
  JsonWriter json(line);
  json.BeginObject().Field("format", kRunFormat).Field("version", kRunVersion);
  json.Field("started_ms", run.started_ms).Key("command").BeginArray();
  for (const std::string& word : run.command) json.Value(word);
  json.EndArray().Field("interval_us", run.options.interval_us);
  json.Field("ics", run.options.ics).Field("timers", run.options.timers);
  json.Field("bytecode", run.options.bytecode).Field("all_lines", run.options.all_lines);
  json.EndObject();
  WriteRunLine(folder, line, O_CREAT | O_EXCL);
}

void AppendToRunFile(const std::string& folder, const RecordedProcess& process) {
  StringSink line;
  JsonWriter json(line);
  json.BeginObject().Field("process", process.process_id).Field("started_ms", process.started_ms);
  json.Field("engine", process.engine).FieldOrNull("script", process.script);
  json.Field("launcher", process.is_launcher).EndObject();
  WriteRunLine(folder, line, 0);
}

RunFile ParseRunFile(std::string_view text, const std::string& path) {
  std::string_view rest = text;
  RunFile run = ReadRunHeader(ParseRunLine(TakeUntil(rest, '\n'), path, 1).root(), path);
  // A last line without its end is still being written.
  for (size_t line = 2; Contains(rest, "\n"); ++line) {
    const JsonDocument document = ParseRunLine(TakeUntil(rest, '\n'), path, line);
    const Json entry = document.root();
    if (const auto process_id = entry["process"].Integer()) {
      run.processes.push_back({*process_id, entry["started_ms"].Integer().value_or(0),
                               std::string(entry["engine"].String().value_or("")),
                               std::string(entry["script"].String().value_or("")),
                               entry["launcher"].Boolean().value_or(false)});
    }
  }
  return run;
}

std::optional<RunFile> ReadRunFile(const std::string& folder) {
  const std::string path = RunFilePath(folder);
  if (access(path.c_str(), F_OK) != 0) return std::nullopt;
  const auto file = MappedFile::Open(path);
  if (!file)
    throw Error(fmt::format("{}: cannot read: {}; check its permissions", path, LastSystemError()));
  return ParseRunFile(file->bytes(), path);
}

std::string RecordedStemOfThisProcess() {
  return fmt::format("profile-{}-{}", getpid(), WallClockMs());
}

std::optional<RecordedName> ParseRecordedName(std::string_view file_name) {
  std::vector<std::string_view> parts = Split(TakeUntil(file_name, '.'), '-');
  if (parts.size() >= 5 && parts.front() == "isolate" && parts.back() == "v8") {
    parts.pop_back();
  } else if (parts.size() != 3 || parts.front() != "profile") {
    return std::nullopt;
  }
  const auto process_id = ParseInteger(parts[parts.size() - 2]);
  const auto opened_ms = ParseInteger(parts.back());
  if (!process_id || !opened_ms || !IsWallTime(*opened_ms)) return std::nullopt;
  return RecordedName{*process_id, *opened_ms};
}

}  // namespace tickscope::internal

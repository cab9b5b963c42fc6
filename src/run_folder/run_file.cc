#include "run_folder/run_file.h"

#include <fmt/core.h>

#include "base/io/decompress.h"
#include "base/io/input.h"
#include "base/text/json_writer.h"
#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

constexpr JsonLinesFormat kRunFormat{"tickscope-run", 1};

// The limit is beyond any real date, yet low enough that differences fit in 64 bits as
// microseconds.
constexpr bool IsWallTime(int64_t ms) { return ms >= 0 && ms < 100'000'000'000'000; }

void WriteWords(std::string_view key, const std::vector<std::string>& words, JsonWriter& json) {
  json.Key(key).BeginArray();
  for (const std::string& word : words) json.Value(word);
  json.EndArray();
}

std::vector<std::string> ReadWords(Json array) {
  std::vector<std::string> words;
  for (size_t i = 0; i < array.size(); ++i) words.emplace_back(array[i].String().value_or(""));
  return words;
}

RunFile ReadRunHeader(Json header) {
  RunFile run{ReadWords(header["command"]), header["started_ms"].Integer().value_or(-1)};
  run.options.interval_us = header["interval_us"].Integer().value_or(run.options.interval_us);
  run.options.ics = header["ics"].Boolean().value_or(false);
  run.options.timers = header["timers"].Boolean().value_or(false);
  run.options.bytecode = header["bytecode"].Boolean().value_or(false);
  run.options.all_lines = header["all_lines"].Boolean().value_or(false);
  run.options.deopts = header["deopts"].Boolean().value_or(false);
  run.options.heap = header["heap"].Boolean().value_or(false);
  run.options.requests = header["requests"].Boolean().value_or(false);
  run.awaits_end = header["awaits_end"].Boolean().value_or(false);
  run.options.window = {ReadMicros(header["from_us"]).value_or(TimeRange().start),
                        ReadMicros(header["until_us"]).value_or(TimeRange().end)};
  run.is_attached = header["attached"].Boolean().value_or(false);
  return run;
}

std::optional<RunEnd> ReadEndLine(Json line) {
  const auto status = line["exit_status"].Integer();
  if (!status || *status < 0 || *status > 255) return std::nullopt;
  return RunEnd{static_cast<int>(*status), static_cast<int>(line["signal"].Integer().value_or(0)),
                ReadMicros(line["cpu_us"]).value_or(0),
                std::string(line["write_error"].String().value_or(""))};
}

}  // namespace

std::string RunFilePath(const std::string& folder) {
  return fmt::format("{}{}{}", folder, folder.ends_with('/') ? "" : "/", kRunFileName);
}

std::optional<std::string> FindRunFile(const Files& files, const std::string& folder) {
  if (std::string path = RunFilePath(folder); files.Status(path)) return path;
  for (const std::string_view ending : kCompressionEndings) {
    std::string path = RunFilePath(folder).append(ending);
    if (files.Status(path)) return path;
  }
  return std::nullopt;
}

std::string HeaderLine(const RunFile& run) {
  StringSink line;
  JsonWriter json(line);
  json.BeginObject().Field("format", kRunFormat.name).Field("version", kRunFormat.version);
  json.Field("started_ms", run.started_ms);
  WriteWords("command", run.command, json);
  json.Field("interval_us", run.options.interval_us);
  json.Field("ics", run.options.ics).Field("timers", run.options.timers);
  json.Field("bytecode", run.options.bytecode).Field("all_lines", run.options.all_lines);
  json.Field("deopts", run.options.deopts).Field("awaits_end", run.awaits_end);
  if (run.options.window.start != TimeRange().start)
    json.Field("from_us", run.options.window.start);
  if (run.options.window.end != TimeRange().end) json.Field("until_us", run.options.window.end);
  if (run.options.heap) json.Field("heap", true);
  if (run.options.requests) json.Field("requests", true);
  if (run.is_attached) json.Field("attached", true);
  json.EndObject();
  return line.text();
}

std::string ProcessLine(const RecordedProcess& process) {
  StringSink line;
  JsonWriter json(line);
  json.BeginObject().Field("process", process.process_id).Field("started_ms", process.started_ms);
  json.Field("engine", process.engine).FieldOrNull("script", process.script);
  json.Field("launcher", process.is_launcher).Field("deopts", process.logs_deopts);
  if (process.v8_flags) WriteWords("v8_flags", *process.v8_flags, json);
  if (process.has_maglev_turned_off) json.Field("maglev_off", true);
  json.EndObject();
  return line.text();
}

std::string EndLine(const RunEnd& end) {
  StringSink line;
  JsonWriter json(line);
  json.BeginObject().Field("exit_status", end.exit_status).FieldOrNull("signal", end.signal);
  json.Field("cpu_us", end.cpu_us).FieldOrNull("write_error", end.write_error).EndObject();
  return line.text();
}

std::optional<RecordedProcess> ReadProcessLine(Json line) {
  const auto process_id = line["process"].Integer();
  const int64_t started_ms = line["started_ms"].Integer().value_or(0);
  if (!process_id || !IsWallTime(started_ms)) return std::nullopt;
  RecordedProcess process{
      *process_id,
      started_ms,
      std::string(line["engine"].String().value_or("")),
      std::string(line["script"].String().value_or("")),
      line["launcher"].Boolean().value_or(false),
      line["deopts"].Boolean().value_or(true)};  // Release 1.0 always logged them.
  if (line["v8_flags"].is_array()) process.v8_flags = ReadWords(line["v8_flags"]);
  process.has_maglev_turned_off = line["maglev_off"].Boolean().value_or(false);
  return process;
}

std::optional<RunFile> ParseRunFile(std::string_view text, const std::string& path, Notes& notes) {
  std::optional<RunFile> run;
  ForEachJsonLine(text, kRunFormat, path, notes, [&](Json line) {
    if (!run) {
      run = ReadRunHeader(line);
    } else if (auto process = ReadProcessLine(line)) {
      run->processes.push_back(std::move(*process));
    } else if (auto end = ReadEndLine(line)) {
      run->end = std::move(end);
    }
  });
  if (run && IsWallTime(run->started_ms)) return run;
  notes.Add("damaged-run-file",
            "its first line does not describe a run, as one JSON object; the logs are read without "
            "it, each on its own clock",
            {path});
  return std::nullopt;
}

std::optional<RunFile> ReadRunFile(const Files& files, const std::string& folder, Notes& notes) {
  const std::optional<std::string> path = FindRunFile(files, folder);
  return path ? ParseRunFile(Input(files, *path).ReadAll(), *path, notes) : std::nullopt;
}

void NoteWriteError(std::string_view error, const std::string& folder, Notes& notes) {
  if (notes.Find("disk-full") != nullptr) return;
  notes.Add("disk-full",
            fmt::format("the disk had no more room for the logs ({}), so the rest of the run is "
                        "missing; free some space, or name a folder on another disk with -o",
                        error),
            {folder});
}

std::string RecordedStem(const RecordedName& name) {
  return fmt::format("profile-{}-{}", name.process_id, name.opened_ms);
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

std::string HeapFileName(const RecordedName& name, size_t thread) {
  return fmt::format("heap-{}.{}.heapprofile", RecordedStem(name), thread);
}

std::optional<RecordedName> ParseHeapFileName(std::string_view file_name) {
  return ConsumePrefix(file_name, "heap-") && Contains(file_name, ".heapprofile")
             ? ParseRecordedName(file_name)
             : std::nullopt;
}

bool IsHeapFileOfWorker(std::string_view file_name) {
  return !Contains(file_name, ".0.heapprofile");
}

bool IsNamedAsPartOfRun(std::string_view file_name) {
  const bool is_recorders = file_name.starts_with("tickscope-") && Contains(file_name, ".jsonl");
  ConsumePrefix(file_name, "bytecode-");
  return is_recorders || ParseRecordedName(file_name) || ParseHeapFileName(file_name);
}

}  // namespace tickscope::internal

#include "load/recorded_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/io/input.h"
#include "base/text/strings.h"
#include "load/formats.h"
#include "run_folder/cpu_file.h"

namespace tickscope::internal {
namespace {

// Finds the listed process that wrote a log: the last with its id to start before the log was
// opened. Several can have one id, because the system reuses ids and exec keeps them.
const RecordedProcess* ProcessOfLog(const std::multimap<int64_t, const RecordedProcess*>& by_id,
                                    const RecordedName& name) {
  const RecordedProcess* found = nullptr;
  for (auto [at, end] = by_id.equal_range(name.process_id); at != end; ++at) {
    const int64_t started_ms = at->second->started_ms;
    if (found == nullptr || (started_ms <= name.opened_ms && started_ms >= found->started_ms))
      found = at->second;
  }
  return found;
}

// Readings are filed by process id. A process gets those from its own start until the start of the
// next process with the same id. Processor time in no process's readings becomes `other_cpu`.
void AddCpuReadings(const RecordedRun& run, const CpuReadings& readings, RunRecord& totals) {
  std::map<std::pair<int64_t, Micros>, ProcessRecord*> by_id_and_start;
  for (const RecordedLog& log : run.logs) {
    const Micros start = (log.process.started_ms - run.file.started_ms) * 1000;
    by_id_and_start.emplace(std::pair(log.process.process_id, start), log.record.get());
  }
  Micros listed = 0;
  for (auto at = by_id_and_start.begin(); at != by_id_and_start.end(); ++at) {
    const auto [process_id, start] = at->first;
    const auto next = std::next(at);
    const bool is_reused = next != by_id_and_start.end() && next->first.first == process_id;
    std::vector<CpuReading>& own = at->second->cpu.emplace();
    const auto of_id = readings.find(process_id);
    if (of_id == readings.end()) continue;
    own.push_back({.time = std::max<Micros>(start, 0)});
    for (const CpuReading& reading : of_id->second) {
      if (reading.time > own.front().time && (!is_reused || reading.time <= next->first.second))
        own.push_back(reading);
    }
    listed += own.back().total;
  }
  if (run.file.end) totals.other_cpu = std::max<Micros>(0, run.file.end->cpu_us - listed);
}

// Gives every process the facts about the whole run, and its own processor readings.
void AddRunRecord(const RecordedRun& run, Notes& notes) {
  const auto record = std::make_shared<RunRecord>();
  if (run.file.end && !run.file.is_attached) record->exit_status = run.file.end->exit_status;
  record->window = run.file.options.window;
  std::set<const ProcessRecord*> processes;
  for (const RecordedLog& log : run.logs) {
    log.record->run = record;
    if (!log.process.is_launcher) processes.insert(log.record.get());
  }
  record->process_count = processes.size();
  if (const auto text = ReadFileOfRun(run, kCpuFileName, notes)) {
    const std::string& path = run.other_paths.find(kCpuFileName)->second;
    if (const auto readings = ParseCpuFile(*text, path, notes))
      AddCpuReadings(run, *readings, *record);
  }
}

// The first log that a process opened is its main thread's, and the others are its workers'.
std::vector<RecordedLog> ListRecordedLogs(const std::string& folder, const RunFile& run,
                                          const std::vector<std::string>& file_names) {
  std::multimap<int64_t, const RecordedProcess*> by_id;
  for (const RecordedProcess& process : run.processes) by_id.emplace(process.process_id, &process);
  std::multimap<int64_t, std::pair<std::string, RecordedName>> by_time;
  for (const std::string& file_name : file_names) {
    if (const auto name = ParseRecordedName(file_name))
      by_time.emplace(name->opened_ms, std::pair(PathIn(folder, file_name), *name));
  }

  std::map<std::pair<int64_t, int64_t>, size_t> places;
  std::vector<std::vector<RecordedLog>> by_process;
  for (const auto& [opened_ms, file] : by_time) {
    const auto& [path, name] = file;
    const RecordedProcess* listed = ProcessOfLog(by_id, name);
    const RecordedProcess process =
        listed != nullptr ? *listed : RecordedProcess{name.process_id, run.started_ms};
    const auto [at, is_first] =
        places.try_emplace({name.process_id, process.started_ms}, by_process.size());
    if (is_first) by_process.emplace_back();
    std::vector<RecordedLog>& threads = by_process[at->second];
    const bool is_worker = !is_first && WithoutCompressionEnding(path) !=
                                            WithoutCompressionEnding(threads.front().path);
    auto record = is_first ? std::make_shared<ProcessRecord>(ProcessRecord{
                                 .flags = process.v8_flags, .knows_pool = process.has_pool()})
                           : threads.front().record;
    threads.push_back(
        {path, (opened_ms - run.started_ms) * 1000, is_worker, process, std::move(record)});
  }
  std::vector<RecordedLog> logs;
  for (const auto& threads : by_process) logs.insert(logs.end(), threads.begin(), threads.end());
  return logs;
}

// A heap file belongs to the last process with its id that started before it.
void ListHeapFiles(const std::vector<std::string>& file_names, RecordedRun& run) {
  for (const std::string& file_name : file_names) {
    const std::optional<RecordedName> name = ParseHeapFileName(file_name);
    if (!name) continue;
    for (const RecordedLog& log : run.logs) {
      if (log.process.process_id != name->process_id || log.process.started_ms > name->opened_ms)
        continue;
      run.heap_files[file_name] = {PathIn(run.folder, file_name),
                                   (name->opened_ms - run.file.started_ms) * 1000,
                                   IsHeapFileOfWorker(file_name), log.process, log.record};
    }
  }
}

std::optional<RecordedRun> ListRecordedRun(const Files& disk, const std::string& folder,
                                           Notes& notes) {
  std::optional<RunFile> file = ReadRunFile(disk, folder, notes);
  if (!file) return std::nullopt;
  RecordedRun run{&disk, folder, std::move(*file)};
  const std::vector<std::string> names = disk.List(folder, FileStatus::Kind::kRegular);
  run.logs = ListRecordedLogs(folder, run.file, names);
  for (size_t i = 0; i < run.logs.size(); ++i)
    run.log_by_name.emplace(BaseName(run.logs[i].path), i);
  for (const std::string& name : names) {
    if (!run.log_by_name.contains(name))
      run.other_paths.emplace(WithoutCompressionEnding(name), PathIn(folder, name));
  }
  ListHeapFiles(names, run);
  return run;
}

}  // namespace

RecordedRuns::Folder& RecordedRuns::FolderAt(const std::string& prefix) {
  if (const auto known = by_prefix_.find(prefix); known != by_prefix_.end()) return known->second;
  Folder folder;
  folder.run = ListRecordedRun(disk_, prefix.empty() ? "." : prefix, folder.listing_notes);
  return by_prefix_.emplace(prefix, std::move(folder)).first->second;
}

const std::vector<RecordedLog>* RecordedRuns::LogsIn(const std::string& folder) {
  const std::optional<RecordedRun>& run = FolderAt(PathIn(folder, "")).run;
  return run ? &run->logs : nullptr;
}

std::optional<RecordedRuns::Found> RecordedRuns::Find(const std::string& path, Notes& notes) {
  const std::string name(BaseName(path));
  if (!ParseRecordedName(name) && !ParseHeapFileName(name)) return std::nullopt;
  auto& [run, listing_notes, is_complete] = FolderAt(path.substr(0, path.size() - name.size()));
  if (!is_complete) {
    for (const Note& note : listing_notes.all())
      notes.Add(note.kind, note.text, {note.file, note.line}, note.count);
    if (run) AddRunRecord(*run, notes);
    if (run && run->is_cut_short()) NoteWriteError(run->file.end->write_error, run->folder, notes);
    is_complete = true;  // Not earlier, so that an error is thrown for each of the run's logs.
  }
  if (run && run->heap_files.contains(name)) return Found{*run, run->heap_files.at(name)};
  if (!run || !run->log_by_name.contains(name)) return std::nullopt;
  return Found{*run, run->logs[run->log_by_name.at(name)]};
}

std::optional<std::string> ReadFileOfRun(const RecordedRun& run, std::string_view name,
                                         Notes& notes) {
  const auto found = run.other_paths.find(name);
  if (found == run.other_paths.end()) return std::nullopt;
  try {
    return Input(*run.disk, found->second).ReadAll();
  } catch (const ReadFault&) {
    throw;
  } catch (const Error& error) {
    notes.Add("unread-run-file", fmt::format("passed over {}", error.what()));
    return std::nullopt;
  }
}

std::optional<ExactStacks> ReadExactStacks(const RecordedRun& run, const RecordedLog& log,
                                           Notes& notes) {
  const std::string name = ExactStacksName(BaseName(log.path));
  const std::optional<std::string> text = ReadFileOfRun(run, name, notes);
  if (!text) return std::nullopt;
  return ExactStacks(*text, run.other_paths.at(name), notes);
}

}  // namespace tickscope::internal

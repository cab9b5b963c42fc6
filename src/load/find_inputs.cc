#include "load/find_inputs.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "base/error.h"
#include "base/text/strings.h"
#include "import/v8/log_name.h"
#include "load/compressed_copies.h"
#include "load/formats.h"
#include "load/recorded_run.h"
#include "run_folder/run_file.h"

namespace tickscope::internal {
namespace {

bool IsNamedLikeProfile(std::string_view name) {
  return !name.starts_with('.') && HasEndingOfFormat(WithoutCompressionEnding(name));
}

struct LogFile {
  std::string path;
  std::optional<int64_t> process_id;
  int64_t created_ns = 0;  // Equal to `modified_ns` if the file system does not say.
  int64_t modified_ns = 0;
};

std::optional<LogFile> DescribeLogFile(const Files& disk, const std::string& folder,
                                       const std::string& name) {
  const std::string_view plain = WithoutCompressionEnding(name);
  if (plain != "v8.log" && !(plain.starts_with("isolate-") && plain.ends_with("-v8.log")))
    return std::nullopt;
  const std::string path = PathIn(folder, name);
  const std::optional<FileStatus> status = disk.Status(path);
  if (!status) return std::nullopt;
  return LogFile{path, ProcessIdInLogName(name), status->created_ns, status->modified_ns};
}

// Looks in the folders directly below `folder`. The newest run is the one whose log was written to
// last, and the result has that run's folder as its path.
std::optional<LogFile> NewestRecordedRun(const Files& disk, const std::string& folder) {
  std::optional<LogFile> newest;
  for (const std::string& run_name : disk.List(folder, FileStatus::Kind::kFolder)) {
    const std::string run = PathIn(folder, run_name);
    if (disk.ReadStart(FindRunFile(disk, run).value_or(""), 1).empty()) continue;
    for (const std::string& name : disk.List(run, FileStatus::Kind::kRegular)) {
      const auto status = ParseRecordedName(name) ? disk.Status(PathIn(run, name)) : std::nullopt;
      if (!status) continue;
      const int64_t modified_ns = status->modified_ns;
      if (!newest || std::tie(modified_ns, run) > std::tie(newest->modified_ns, newest->path))
        newest = LogFile{.path = run, .modified_ns = modified_ns};
    }
  }
  return newest;
}

// Leaves out empty logs, which a process leaves behind if it is killed as it starts.
std::vector<std::string> FilesOfRun(const Files& disk, const std::string& folder,
                                    std::vector<RecordedLog> logs, Notes& notes) {
  std::erase_if(logs, [&](const RecordedLog& log) {
    const std::optional<FileStatus> status = disk.Status(log.path);
    return status && status->size_bytes == 0;
  });
  if (logs.empty()) throw Error(folder + ": the run holds no log; record again");
  return WithoutLaunchers(logs, notes);
}

}  // namespace

std::vector<std::string> ProfilesIn(RecordedRuns& runs, const std::string& folder, Notes& notes) {
  if (const auto* logs = runs.LogsIn(folder)) return FilesOfRun(runs.disk(), folder, *logs, notes);
  std::vector<std::string> files;
  for (const std::string& name : runs.disk().List(folder, FileStatus::Kind::kRegular)) {
    if (IsNamedLikeProfile(name))
      files.push_back(folder == "." ? "./" + name : PathIn(folder, name));
  }
  return files;
}

std::vector<std::string> ExpandFolders(RecordedRuns& runs, const std::vector<std::string>& paths,
                                       Notes& notes) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    if (path == "-" || !runs.disk().Is(path, FileStatus::Kind::kFolder)) {
      files.push_back(path);
      continue;
    }
    const std::vector<std::string> found = ProfilesIn(runs, path, notes);
    files.insert(files.end(), found.begin(), found.end());
    if (found.empty())
      throw Error(path + ": the folder holds no " + UsualEndings() +
                  " file; name the files instead");
  }
  DropCompressedCopies(runs.disk(), files, notes);
  return files;
}

std::vector<std::string> ExpandFolders(const Files& disk, const std::vector<std::string>& paths,
                                       Notes& notes) {
  RecordedRuns runs(disk);
  return ExpandFolders(runs, paths, notes);
}

std::vector<std::string> NewestRunIn(const Files& disk, const std::string& folder) {
  if (FindRunFile(disk, folder)) return {folder};
  std::vector<LogFile> logs;
  for (const std::string& name : disk.List(folder, FileStatus::Kind::kRegular)) {
    if (auto log = DescribeLogFile(disk, folder, name)) logs.push_back(std::move(*log));
  }
  if (const auto run = NewestRecordedRun(disk, folder);
      run && std::all_of(logs.begin(), logs.end(),
                         [&](const LogFile& log) { return log.modified_ns <= run->modified_ns; })) {
    return {run->path};
  }
  if (logs.empty())
    throw Error(
        "no isolate-*-v8.log or v8.log in this folder; name a log, or record one with `tickscope "
        "run -- node app.js` or `node --prof app.js`");
  const LogFile newest = *std::max_element(
      logs.begin(), logs.end(),
      [](const LogFile& a, const LogFile& b) { return a.modified_ns < b.modified_ns; });
  const auto same_process = [&](const LogFile& log) {
    return log.path == newest.path || (log.process_id && log.process_id == newest.process_id);
  };
  int64_t run_start_ns = newest.created_ns;
  for (const LogFile& log : logs) {
    if (same_process(log)) run_start_ns = std::min(run_start_ns, log.created_ns);
  }
  // Another process belongs to the run if it was still writing when the run started. Drop its log
  // if that cannot be told, because the file system does not record when files were created.
  std::erase_if(logs, [&](const LogFile& log) {
    return !same_process(log) &&
           (log.modified_ns <= run_start_ns || log.created_ns == log.modified_ns);
  });
  // Put the main thread first: its log is created before those of its workers.
  std::stable_sort(logs.begin(), logs.end(),
                   [](const LogFile& a, const LogFile& b) { return a.created_ns < b.created_ns; });
  std::vector<std::string> paths;
  paths.reserve(logs.size());
  for (LogFile& log : logs) paths.push_back(std::move(log.path));
  return paths;
}

}  // namespace tickscope::internal

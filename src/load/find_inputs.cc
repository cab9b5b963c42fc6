#include "load/find_inputs.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <tuple>

#include "base/error.h"
#include "base/text/strings.h"
#include "import/v8/log_name.h"
#include "load/compressed_copies.h"
#include "load/recorded_run.h"
#include "run_folder/run_file.h"

namespace tickscope::internal {
namespace {

bool IsNamedLikeProfile(std::string_view name) {
  if (name.starts_with('.')) return false;
  name = WithoutCompressionEnding(name);
  for (std::string_view ending :
       {".log", ".cpuprofile", ".pprof", ".pb", ".folded", ".collapsed"}) {
    if (name.ends_with(ending)) return true;
  }
  return false;
}

struct LogFile {
  std::string path;
  std::optional<int64_t> process_id;
  int64_t created_ns = 0;  // Equal to `modified_ns` if the file system does not say.
  int64_t modified_ns = 0;
};

std::optional<LogFile> DescribeLogFile(const std::string& folder, const std::string& name) {
  const std::string_view plain = WithoutCompressionEnding(name);
  if (plain != "v8.log" && !(plain.starts_with("isolate-") && plain.ends_with("-v8.log")))
    return std::nullopt;
  LogFile file{PathIn(folder, name), ProcessIdInLogName(name)};
  struct statx status {};
  if (statx(AT_FDCWD, file.path.c_str(), 0, STATX_MTIME | STATX_BTIME, &status) != 0)
    return std::nullopt;
  const auto nanoseconds = [](const statx_timestamp& time) {
    return static_cast<int64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec;
  };
  file.modified_ns = nanoseconds(status.stx_mtime);
  file.created_ns = (status.stx_mask & STATX_BTIME) != 0
                        ? std::min(file.modified_ns, nanoseconds(status.stx_btime))
                        : file.modified_ns;
  return file;
}

// A run is as new as the last thing that was written into its folder.
std::optional<LogFile> NewestRecordedRun(const std::string& folder) {
  std::optional<LogFile> newest;
  std::error_code error;
  for (std::filesystem::directory_iterator at(folder, error), end; !error && at != end;
       at.increment(error)) {
    const std::string run = PathIn(folder, at->path().filename());
    if (access(FindRunFile(run).value_or("").c_str(), R_OK) != 0) continue;
    for (const std::string& name : FileNamesIn(run)) {
      struct stat status {};
      if (!ParseRecordedName(name) || stat(PathIn(run, name).c_str(), &status) != 0) continue;
      const int64_t modified_ns = status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec;
      if (!newest || std::tie(modified_ns, run) > std::tie(newest->modified_ns, newest->path))
        newest = LogFile{.path = run, .modified_ns = modified_ns};
    }
  }
  return newest;
}

// A process that is killed as it starts leaves an empty log.
std::vector<std::string> FilesOfRun(const std::string& folder, std::vector<RecordedLog> logs,
                                    Notes& notes) {
  std::erase_if(logs, [](const RecordedLog& log) {
    std::error_code ignored;
    return std::filesystem::file_size(log.path, ignored) == 0;
  });
  if (logs.empty()) throw Error(folder + ": the run holds no log; record again");
  return WithoutLaunchers(logs, notes);
}

}  // namespace

std::vector<std::string> FileNamesIn(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator at(folder, error), end; !error && at != end;
       at.increment(error)) {
    std::error_code ignored;
    if (at->is_regular_file(ignored)) names.push_back(at->path().filename());
  }
  if (error)
    throw Error(fmt::format("{}: cannot list the folder: {}; check its permissions", folder,
                            error.message()));
  std::sort(names.begin(), names.end());
  return names;
}

std::string PathIn(const std::string& folder, const std::string& name) {
  return folder == "." ? name : folder + (folder.ends_with('/') ? "" : "/") + name;
}

std::vector<std::string> ProfilesIn(const std::string& folder, Notes& notes) {
  const std::vector<std::string> names = FileNamesIn(folder);
  Notes repeated_later;  // When the logs are read.
  if (const auto run = ReadRunFile(folder, repeated_later))
    return FilesOfRun(folder, ListRecordedLogs(folder, *run, names), notes);
  std::vector<std::string> files;
  for (const std::string& name : names) {
    if (IsNamedLikeProfile(name)) files.push_back(std::filesystem::path(folder) / name);
  }
  return files;
}

std::vector<std::string> ExpandFolders(const std::vector<std::string>& paths, Notes& notes) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code ignored;
    if (path == "-" || !std::filesystem::is_directory(path, ignored)) {
      files.push_back(path);
      continue;
    }
    const std::vector<std::string> found = ProfilesIn(path, notes);
    files.insert(files.end(), found.begin(), found.end());
    if (found.empty())
      throw Error(path +
                  ": the folder holds no *.log, *.cpuprofile, *.pprof or *.folded file; name the "
                  "files instead");
  }
  DropCompressedCopies(files, notes);
  return files;
}

std::vector<std::string> NewestRunIn(const std::string& folder) {
  if (FindRunFile(folder)) return {folder};
  std::vector<LogFile> logs;
  for (const std::string& name : FileNamesIn(folder)) {
    if (auto log = DescribeLogFile(folder, name)) logs.push_back(std::move(*log));
  }
  if (const auto run = NewestRecordedRun(folder);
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
  std::erase_if(logs, [&](const LogFile& log) {
    return !same_process(log) &&
           (log.modified_ns <= run_start_ns || log.created_ns == log.modified_ns);
  });
  // The main thread's log is made first.
  std::stable_sort(logs.begin(), logs.end(),
                   [](const LogFile& a, const LogFile& b) { return a.created_ns < b.created_ns; });
  std::vector<std::string> paths;
  paths.reserve(logs.size());
  for (LogFile& log : logs) paths.push_back(std::move(log.path));
  return paths;
}

}  // namespace tickscope::internal

#include "load/find_inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "base/error.h"
#include "base/io/input.h"
#include "base/lists.h"
#include "base/text/strings.h"
#include "import/v8/log_name.h"
#include "load/formats.h"
#include "load/tolerance.h"
#include "run_folder/run_file.h"

namespace tickscope::internal {
namespace {

struct LogFile {
  std::string path;
  std::optional<int64_t> process_id;
  int64_t created_ns = 0;  // Equal to `modified_ns` if the file system does not say.
  int64_t modified_ns = 0;
};

bool IsNameOfV8Log(std::string_view name) {
  return name == "v8.log" || (name.starts_with("isolate-") && name.ends_with("-v8.log"));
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

// The paths of a run's logs. Leaves out empty logs, which a process leaves behind if it is killed
// as it starts. Those of package managers such as npm are left out too, with a note, unless there
// are no others.
std::vector<std::string> FilesOfRun(const Files& disk, const std::string& folder,
                                    const std::vector<RecordedLog>& logs, Notes& notes) {
  std::vector<std::string> paths;
  std::vector<std::string> launcher_paths;
  std::set<std::string_view> launchers;
  for (const RecordedLog& log : logs) {
    if (const auto status = disk.Status(log.path); status && status->size_bytes == 0) continue;
    (log.process.is_launcher ? launcher_paths : paths).push_back(log.path);
    const std::string_view name = BaseName(log.process.script);
    if (log.process.is_launcher) launchers.insert(name.substr(0, name.find_first_of("-.")));
  }
  if (paths.empty() && launcher_paths.empty())
    throw Error(folder + ": the run holds no log; record again");
  launchers.erase("");
  if (!paths.empty() && !launchers.empty()) {
    notes.Add("launcher-left-out",
              fmt::format("{}'s own process is left out; to include it, name the folder's *.log "
                          "files",
                          fmt::join(launchers, " and ")));
  }
  return paths.empty() ? launcher_paths : paths;
}

// The logs of the run that was recorded in `folder`, in order of start. For any other folder, the
// files that are named like profiles. Throws Error for a run that has no log.
std::vector<std::string> ProfilesIn(RecordedRuns& runs, const std::string& folder, Notes& notes) {
  if (const auto* logs = runs.LogsIn(folder)) return FilesOfRun(runs.disk(), folder, *logs, notes);
  std::vector<std::string> files;
  const auto names = runs.disk().List(folder, FileStatus::Kind::kRegular);
  for (const EndingRank rank : {EndingRank::kUsual, EndingRank::kLastResort}) {
    for (const std::string& name : names) {
      if (!name.starts_with('.') && HasEndingOfFormat(name, rank))
        files.push_back(folder == "." ? "./" + name : PathIn(folder, name));
    }
    if (!files.empty()) break;
  }
  return files;
}

// The start of the decompressed contents, or "" if the file cannot be read. That is enough to tell
// two runs apart, because a log's start holds addresses and times.
std::string HeadOfContents(const Files& disk, const std::string& path) {
  try {
    return std::string(Input(disk, path).Peek(size_t{256} << 10));
  } catch (const Error&) {
    return "";
  }
}

// `zstd FILE` and `gzip -k FILE` keep the original, and reading both would double every figure. Of
// files whose paths differ only in such an ending, and whose contents start alike, this keeps one.
void DropCompressedCopies(const Files& disk, std::vector<std::string>& files, Notes& notes) {
  std::map<std::string_view, std::set<std::string>> by_stem;  // The plain file sorts first.
  for (const std::string& file : files) by_stem[WithoutCompressionEnding(file)].insert(file);
  std::set<std::string> copies;
  for (const auto& [stem, namesakes] : by_stem) {
    if (namesakes.size() < 2) continue;
    std::map<std::string, std::string> heads;
    for (const std::string& file : namesakes) heads[file] = HeadOfContents(disk, file);
    for (const auto& [file, head] : heads) {
      for (const auto& [other, other_head] : heads) {
        // Keep the longer file, since a copy that is still being written is shorter. A file with no
        // contents is not taken for a copy, so that its damage is reported.
        const bool is_copy = !head.empty() && other_head.starts_with(head) &&
                             (other_head.size() > head.size() || other < file);
        if (is_copy && copies.insert(file).second)
          notes.Add("compressed-copy", "a copy of " + other + "; only that is read", {file});
      }
    }
  }
  std::erase_if(files, [&](const std::string& file) { return copies.contains(file); });
}

// Adds to `files` the profiles that `path` stands for.
void AddProfilesInAndBelow(RecordedRuns& runs, const std::string& path, Notes& notes,
                           const ListingGuard& guard, std::vector<std::string>& files) {
  const Files& disk = runs.disk();
  const size_t known = files.size();
  const auto add = [&](const auto& found) {
    files.insert(files.end(), found.begin(), found.end());
  };
  if (path != "-" && disk.Is(path, FileStatus::Kind::kFolder) && !FindRunFile(disk, path)) {
    const std::string prefix = path.ends_with('/') ? path : path + '/';
    std::vector<std::string> listed = {path};
    for (const std::string& name : disk.List(path, FileStatus::Kind::kFolder)) {
      if (!name.starts_with('.')) listed.push_back(prefix + name);
    }
    ReadWhatCanBeRead(listed, {.named = {path}, .strict = !!guard}, notes, [&](size_t i) {
      const auto list = [&] { add(ProfilesIn(runs, listed[i], notes)); };
      if (guard && i > 0) return guard(listed[i], list);
      list();
    });
  }
  if (files.size() == known) add(ExpandFolders(runs, {path}, notes));
}

// Node names its profiles CPU.<date>.<time>.<process id>.<thread id>.<number>.cpuprofile.
std::optional<int64_t> ProcessIdInCpuProfileName(std::string_view path) {
  const std::vector<std::string_view> parts = Split(BaseName(path), '.');
  if (parts.size() < 7 || parts[0] != "CPU") return std::nullopt;
  return ParseInteger(parts[3]);
}

// A key that is equal for the files of one run. It includes the folder, because a program in a
// container often gets the same process id in every run.
std::string RunKeyOf(const Files& disk, const std::string& file) {
  if (FindRunFile(disk, FolderOf(file))) return FolderOf(file);
  std::optional<int64_t> process_id = ProcessIdInLogName(file);
  if (!process_id) process_id = ProcessIdInCpuProfileName(file);
  return process_id ? FolderOf(file) + "//" + std::to_string(*process_id) : file;
}

}  // namespace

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

std::vector<std::string> NewestRunIn(const Files& disk, const std::string& folder) {
  if (FindRunFile(disk, folder)) return {folder};
  std::vector<LogFile> logs;
  for (const std::string& name : disk.List(folder, FileStatus::Kind::kRegular)) {
    if (!IsNameOfV8Log(WithoutCompressionEnding(name))) continue;
    const std::string path = PathIn(folder, name);
    if (const auto status = disk.Status(path))
      logs.push_back({path, ProcessIdInLogName(name), status->created_ns, status->modified_ns});
  }
  if (const auto run = NewestRecordedRun(disk, folder);
      run && AllOf(logs, [&](const LogFile& log) { return log.modified_ns <= run->modified_ns; })) {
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
  SortBy(logs, &LogFile::created_ns);
  std::vector<std::string> paths;
  paths.reserve(logs.size());
  for (LogFile& log : logs) paths.push_back(std::move(log.path));
  return paths;
}

std::vector<std::vector<std::string>> GroupIntoRuns(RecordedRuns& recorded,
                                                    const std::vector<std::string>& paths,
                                                    Notes& notes, const ListingGuard& guard) {
  const Files& disk = recorded.disk();
  std::vector<std::vector<std::string>> runs;
  std::map<std::string, size_t> run_of_key;
  std::set<std::string> seen;
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    const auto list = [&] { AddProfilesInAndBelow(recorded, path, notes, guard, files); };
    guard ? guard(path, list) : list();
  }
  DropCompressedCopies(disk, files, notes);
  for (const std::string& file : files) {
    const bool is_file = file != "-" && disk.Is(file, FileStatus::Kind::kRegular);
    const std::string real = is_file ? disk.RealPath(file) : file;
    if (!seen.insert(real).second) continue;
    const auto [run, is_new] =
        run_of_key.emplace(is_file ? RunKeyOf(disk, real) : file, runs.size());
    if (is_new) runs.emplace_back();
    runs[run->second].push_back(file);
  }
  return runs;
}

}  // namespace tickscope::internal

#include "load/group_runs.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "base/text/strings.h"
#include "import/v8/log_name.h"
#include "load/compressed_copies.h"
#include "load/find_inputs.h"
#include "load/tolerance.h"
#include "run_folder/run_file.h"

namespace tickscope::internal {
namespace {

// Node names its profiles CPU.<date>.<time>.<process id>.<thread id>.<number>.cpuprofile.
std::optional<int64_t> ProcessIdInCpuProfileName(std::string_view path) {
  const std::vector<std::string_view> parts = Split(BaseName(path), '.');
  if (parts.size() < 7 || parts[0] != "CPU") return std::nullopt;
  return ParseInteger(parts[3]);
}

bool WasRecordedAsOneRun(const Files& disk, const std::string& folder) {
  return FindRunFile(disk, folder).has_value();
}

std::vector<std::string> ProfilesInAndBelow(const Files& disk, const std::string& path,
                                            Notes& notes) {
  if (path == "-" || !disk.Is(path, FileStatus::Kind::kFolder) || WasRecordedAsOneRun(disk, path))
    return ExpandFolders(disk, {path}, notes);
  const std::string prefix = path.ends_with('/') ? path : path + '/';
  std::vector<std::string> listed = {path};
  for (const std::string& name : disk.List(path, FileStatus::Kind::kFolder)) {
    if (!name.starts_with('.')) listed.push_back(prefix + name);
  }
  std::vector<std::string> files;
  RecordedRuns runs(disk);
  ReadWhatCanBeRead(listed, {.named = {path}}, notes, [&](size_t i) {
    const std::vector<std::string> found = ProfilesIn(runs, listed[i], notes);
    files.insert(files.end(), found.begin(), found.end());
  });
  return files.empty() ? ExpandFolders(runs, {path}, notes) : files;
}

// A key that is equal for the files of one run. It includes the folder, because a program in a
// container often gets the same process id in every run.
std::string RunKeyOf(const Files& disk, const std::string& file) {
  if (WasRecordedAsOneRun(disk, FolderOf(file))) return FolderOf(file);
  std::optional<int64_t> process_id = ProcessIdInLogName(file);
  if (!process_id) process_id = ProcessIdInCpuProfileName(file);
  return process_id ? FolderOf(file) + "//" + std::to_string(*process_id) : file;
}

}  // namespace

std::vector<std::vector<std::string>> GroupIntoRuns(const Files& disk,
                                                    const std::vector<std::string>& paths,
                                                    Notes& notes) {
  std::vector<std::vector<std::string>> runs;
  std::map<std::string, size_t> run_of_key;
  std::set<std::string> seen;
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    const std::vector<std::string> found = ProfilesInAndBelow(disk, path, notes);
    files.insert(files.end(), found.begin(), found.end());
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

#include "load/group_runs.h"

#include <algorithm>
#include <filesystem>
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

// Node names them CPU.<date>.<time>.<process id>.<thread id>.<number>.cpuprofile.
std::optional<int64_t> ProcessIdInCpuProfileName(std::string_view path) {
  const std::vector<std::string_view> parts = Split(BaseName(path), '.');
  if (parts.size() < 7 || parts[0] != "CPU") return std::nullopt;
  return ParseInteger(parts[3]);
}

bool WasRecordedAsOneRun(const std::filesystem::path& folder) {
  return FindRunFile(folder).has_value();
}

std::vector<std::string> ProfilesInAndBelow(const std::string& path, Notes& notes) {
  std::error_code error;
  if (path == "-" || !std::filesystem::is_directory(path, error) || WasRecordedAsOneRun(path))
    return ExpandFolders({path}, notes);
  std::set<std::string> folders = {path};
  for (std::filesystem::directory_iterator at(path, error), end; !error && at != end;
       at.increment(error)) {
    std::error_code ignored;
    if (at->is_directory(ignored) && !at->path().filename().string().starts_with('.'))
      folders.insert(at->path());
  }
  std::vector<std::string> files;
  const std::vector<std::string> listed(folders.begin(), folders.end());
  ReadWhatCanBeRead(listed, {.named = {path}}, notes, [&](size_t i) {
    const std::vector<std::string> found = ProfilesIn(listed[i], notes);
    files.insert(files.end(), found.begin(), found.end());
  });
  return files.empty() ? ExpandFolders({path}, notes) : files;
}

// Equal for the files of one run. Containers repeat process ids, so the folder is part of it.
std::string RunKeyOf(const std::filesystem::path& file) {
  if (WasRecordedAsOneRun(file.parent_path())) return file.parent_path();
  std::optional<int64_t> process_id = ProcessIdInLogName(file.native());
  if (!process_id) process_id = ProcessIdInCpuProfileName(file.native());
  return process_id ? file.parent_path().string() + "//" + std::to_string(*process_id)
                    : file.string();
}

}  // namespace

std::vector<std::vector<std::string>> GroupIntoRuns(const std::vector<std::string>& paths,
                                                    Notes& notes) {
  std::vector<std::vector<std::string>> runs;
  std::map<std::string, size_t> run_of_key;
  std::set<std::string> seen;
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    const std::vector<std::string> found = ProfilesInAndBelow(path, notes);
    files.insert(files.end(), found.begin(), found.end());
  }
  DropCompressedCopies(files, notes);
  for (const std::string& file : files) {
    std::error_code error;
    const std::filesystem::path real = std::filesystem::canonical(file, error);
    const bool is_file = !error && file != "-";
    if (!seen.insert(is_file ? real.string() : file).second) continue;
    const auto [run, is_new] = run_of_key.emplace(is_file ? RunKeyOf(real) : file, runs.size());
    if (is_new) runs.emplace_back();
    runs[run->second].push_back(file);
  }
  return runs;
}

}  // namespace tickscope::internal

// The part of os/process/launch.h that is the same on every system.

#include <algorithm>

#include "base/text/strings.h"
#include "os/files/real_files.h"
#include "os/process/launch.h"

namespace tickscope::internal {
namespace {

std::optional<std::string> RunnableAt(const std::string& stem) {
  for (const std::string& ending : ProgramEndings()) {
    const std::string path = stem.ends_with(ending) ? stem : stem + ending;
    if (RealFiles().Is(path, FileStatus::Kind::kRegular) && !CheckRunnable(path)) return path;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> FindProgram(std::string_view name,
                                       const std::vector<std::string>& folders) {
  for (const std::string& folder : folders) {
    if (auto path = RunnableAt(folder + "/" + std::string(name))) return path;
  }
  return std::nullopt;
}

std::string ProgramNamed(const std::string& word) {
  return BaseName(word) == word ? FindProgram(word, SearchPath()).value_or("")
                                : RunnableAt(word).value_or(word);
}

std::vector<std::string> InterpreterOf(const std::string& program) {
  const std::string text = RealFiles().ReadStart(program, 256);
  std::string_view head = text;
  if (!ConsumePrefix(head, "#!")) return {};
  const std::string_view line = Trim(TakeUntil(head, '\n'));
  const size_t end = std::min(line.size(), line.find_first_of(" \t"));
  std::vector<std::string> words = {std::string(line.substr(0, end))};
  if (end < line.size()) words.emplace_back(Trim(line.substr(end)));
  return words;
}

int StatusOfFailedStart(std::error_code error) {
  return error == std::errc::no_such_file_or_directory ? 127 : 126;
}

}  // namespace tickscope::internal

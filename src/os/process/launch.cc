#include "os/process/launch.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/error.h"
#include "base/text/strings.h"
#include "os/files/real_files.h"
#include "os/isolated_work.h"
#include "os/last_error.h"

namespace tickscope::internal {

std::error_code CheckRunnable(const std::string& path) {
  return access(path.c_str(), X_OK) == 0 ? std::error_code() : LastError();
}

std::vector<std::string> SearchPath() {
  const std::string path = RealFiles().Variable("PATH").value_or("/bin:/usr/bin");
  std::vector<std::string> folders;
  for (std::string_view folder : Split(path, ':'))
    folders.emplace_back(folder.empty() ? "." : folder);
  return folders;
}

std::optional<std::string> FindProgram(std::string_view name,
                                       const std::vector<std::string>& folders) {
  for (const std::string& folder : folders) {
    const std::string path = folder + "/" + std::string(name);
    if (RealFiles().Is(path, FileStatus::Kind::kRegular) && !CheckRunnable(path)) return path;
  }
  return std::nullopt;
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

std::error_code Execute(Launch launch) {
  if (launch.before_exec) launch.before_exec(launch);
  if (!launch.output_file.empty()) {
    const int output = open(launch.output_file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (output < 0) return LastError();
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  }
  for (const auto& [name, value] : launch.environment) setenv(name.c_str(), value.c_str(), 1);
  std::vector<char*> pointers;
  pointers.reserve(launch.arguments.size() + 1);
  for (std::string& word : launch.arguments) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  execvp(launch.program.c_str(), pointers.data());  // Unlike execv, it runs scripts without "#!".
  return LastError();
}

std::string OutputOf(const Launch& launch) {
  const std::optional<std::string> text = OutputOfChild([&](int output) {
    // If standard output was closed, the pipe may have its number already. dup2() would then do
    // nothing, and exec would close it. Going through a copy avoids that.
    dup2(dup(output), STDOUT_FILENO);
    const int nothing = open("/dev/null", O_RDWR);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDERR_FILENO);
    Execute(launch);
  });
  if (!text) throw Error(launch.program + ": cannot start: " + LastError().message());
  return *text;
}

int StatusOfFailedStart(std::error_code error) {
  return error == std::errc::no_such_file_or_directory ? 127 : 126;
}

}  // namespace tickscope::internal

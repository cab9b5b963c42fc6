#include "os/process/launch.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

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

std::string JoinSearchPath(const std::vector<std::string>& folders) {
  return fmt::format("{}", fmt::join(folders, ":"));
}

std::vector<std::string> ProgramEndings() { return {""}; }

std::vector<std::string> ShellCommand(const std::string& command) {
  return {"/bin/sh", "-c", command};
}

std::optional<int64_t> IdAfterExecute() { return getpid(); }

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

}  // namespace tickscope::internal

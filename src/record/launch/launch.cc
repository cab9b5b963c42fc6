#include "record/launch/launch.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>

#include "base/error.h"
#include "base/text/strings.h"
#include "os/files/real_files.h"

namespace tickscope::internal {

std::string EnvironmentValue(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::vector<std::string> SearchPath() {
  const char* path = std::getenv("PATH");
  std::vector<std::string> folders;
  for (std::string_view folder : Split(path == nullptr ? "/bin:/usr/bin" : path, ':'))
    folders.emplace_back(folder.empty() ? "." : folder);
  return folders;
}

std::optional<std::string> FindProgram(std::string_view name,
                                       const std::vector<std::string>& folders) {
  for (const std::string& folder : folders) {
    const std::string path = folder + "/" + std::string(name);
    struct stat status {};
    if (stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
        access(path.c_str(), X_OK) == 0) {
      return path;
    }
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

std::vector<std::string> CommandInWrapper(const std::string& program) {
  const std::string text = RealFiles().ReadStart(program, size_t{16} << 10);
  std::string_view rest = text;
  if (!ConsumePrefix(rest, "#!/bin/sh\n")) return {};
  rest = Trim(rest);
  if (!ConsumePrefix(rest, "exec")) return {};
  std::vector<std::string> words;
  while (rest != " \"$@\"") {
    const char quote = rest.size() > 1 && rest[0] == ' ' ? rest[1] : '\0';
    if (quote != '"' && quote != '\'') return {};
    rest.remove_prefix(2);
    if (words.emplace_back(TakeUntil(rest, quote)).find_first_of("$`\\") != std::string::npos)
      return {};
  }
  return words;
}

void Execute(Launch launch) {
  if (launch.before_exec) launch.before_exec(launch);
  for (const auto& [name, value] : launch.environment) setenv(name.c_str(), value.c_str(), 1);
  std::vector<std::string> words = launch.arguments;
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  execvp(launch.program.c_str(), pointers.data());  // Unlike execv, it runs scripts without "#!".
}

std::string OutputOf(const Launch& launch) {
  std::array<int, 2> ends{};
  const pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0) throw Error(launch.program + ": cannot start: " + LastSystemError());
  if (child == 0) {
    const int output = dup(ends[1]);  // The pipe may have taken the place of a closed stream.
    dup2(output, STDOUT_FILENO);
    const int nothing = open("/dev/null", O_RDWR);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDERR_FILENO);
    Execute(launch);
    _exit(StatusOfFailedStart(errno));
  }
  close(ends[1]);
  std::string text;
  std::array<char, 16384> buffer{};
  for (ssize_t size = 0; (size = read(ends[0], buffer.data(), buffer.size())) > 0;)
    text.append(buffer.data(), size);
  close(ends[0]);
  waitpid(child, nullptr, 0);
  return text;
}

int StatusOfFailedStart(int error_number) { return error_number == ENOENT ? 127 : 126; }

}  // namespace tickscope::internal

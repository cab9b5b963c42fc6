#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

// Finds programs and starts them.

namespace tickscope::internal {

// A program about to be started.
struct Launch {
  std::string program;                 // Its path.
  std::vector<std::string> arguments;  // The first is the name that it is called by.
  // Variables to set. The program inherits all others from this process.
  std::vector<std::pair<std::string, std::string>> environment;
  // If set, this is called just before exec, in the process that becomes the program. It may make
  // last changes, such as those that need the process id.
  std::function<void(Launch&)> before_exec;
  // If set, the program writes its standard output and error to this file, and has no input.
  std::string output_file;
};

// Why this process may not run the file at `path`; no error if it may.
std::error_code CheckRunnable(const std::string& path);

// The folders of PATH, or the system's default ones.
std::vector<std::string> SearchPath();

std::string JoinSearchPath(const std::vector<std::string>& folders);

// The endings that a program's file may have beyond its name: none, or on Windows ".exe" and
// others.
std::vector<std::string> ProgramEndings();

// The first executable file of that name in `folders`.
std::optional<std::string> FindProgram(std::string_view name,
                                       const std::vector<std::string>& folders);

// The path of the program that a command's first word names; empty if PATH has none.
std::string ProgramNamed(const std::string& word);

// The words that have the system's shell run `command`.
std::vector<std::string> ShellCommand(const std::string& command);

// The process id that a program gets from Execute(). Nothing on Windows, which has no exec.
std::optional<int64_t> IdAfterExecute();

// The interpreter on a script's "#!" line, and its argument if it has one. Empty for other files.
std::vector<std::string> InterpreterOf(const std::string& program);

// Replaces this process by the program. Returns only if that fails. There must be no other thread.
std::error_code Execute(Launch launch);

// Runs a program to its end, and returns what it wrote to standard output. Its standard input and
// error are /dev/null. Throws Error if no process can be created.
std::string OutputOf(const Launch& launch);

// The exit status that a shell gives when `error` keeps a program from starting: 127 or 126.
int StatusOfFailedStart(std::error_code error);

}  // namespace tickscope::internal

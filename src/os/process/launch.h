#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace tickscope::internal {

// A program about to be started.
struct Launch {
  std::string program;                 // Its path.
  std::vector<std::string> arguments;  // The first is the name that it was called by.
  std::vector<std::pair<std::string, std::string>> environment;  // On top of this process's.
  // If set, makes the last changes, in the very process that becomes the program.
  std::function<void(Launch&)> before_exec;
};

// Why this process may not run the file at `path`; no error if it may.
std::error_code CheckRunnable(const std::string& path);

// The folders of PATH, or the system's default ones.
std::vector<std::string> SearchPath();

// The first executable file of that name in `folders`.
std::optional<std::string> FindProgram(std::string_view name,
                                       const std::vector<std::string>& folders);

// The interpreter on a script's "#!" line, and its argument if it has one. Empty for other files.
std::vector<std::string> InterpreterOf(const std::string& program);

// Replaces this process, which must have no other thread. Returns only if that fails.
std::error_code Execute(Launch launch);

// Runs a program to its end, without standard input and error, and returns what it printed.
std::string OutputOf(const Launch& launch);

// A shell's status for a program that cannot be started because of `error`.
int StatusOfFailedStart(std::error_code error);

}  // namespace tickscope::internal

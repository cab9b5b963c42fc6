#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <system_error>

#include "os/process/launch.h"

namespace tickscope::internal {

// How a command ended.
struct Ending {
  int status = 0;               // As a shell gives it.
  int signal = 0;               // The one that killed it, if any.
  std::error_code start_error;  // What kept it from starting, if any.
  size_t survivors = 0;         // Processes that it left running.
  int64_t cpu_us = 0;           // User and system time of the command and all that it started.
};

// What the supervisor's caller does while the command runs. Neither may throw.
struct Onlooker {
  std::function<void(int64_t process_id)> on_start;
  // Called at once, after each time that it returns, and when a process ends or a signal comes.
  std::function<std::chrono::milliseconds()> look;
};

// A closed standard stream's number would go to the next file that is opened. Call this first, to
// keep such numbers taken. The command still finds those streams closed.
void HoldClosedStreams();

// Runs `launch` as if this process were not there: with its streams, terminal and signal settings,
// and with each signal that this process gets, once. If `is_wrapper`, as a shell or npm is, SIGINT
// goes to all that the command started, as Ctrl-C would. Gives up standard input and output, so
// that a pipeline sees them close when the command closes them. There must be no other thread.
Ending Supervise(const Launch& launch, bool is_wrapper, const Onlooker& onlooker);

// From now on, a write to a pipe without a reader fails, and does not kill this process. Programs
// that are started later would inherit that.
void IgnoreBrokenPipes();

// Ends this process by `signal`, without a core dump. Returns if that signal ends no process.
void DieBySignal(int signal);

}  // namespace tickscope::internal

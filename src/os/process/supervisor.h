#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <system_error>

#include "os/process/launch.h"

// Runs a command as a child process, so that its user and its parent notice no difference.

namespace tickscope::internal {

// How a command ended.
struct Ending {
  int status = 0;               // The exit status, as a shell gives it.
  int signal = 0;               // The signal that killed it, or 0.
  std::error_code start_error;  // What kept it from starting, if any.
  size_t survivors = 0;         // Processes that it left running.
  int64_t cpu_us = 0;           // User and system time of the command and all that it started.
  int stop_signal = 0;          // The last SIGINT, SIGTERM or SIGHUP that this process got, or 0.
};

// What the supervisor's caller does while the command runs. Neither may throw.
struct Onlooker {
  std::function<void(int64_t process_id)> on_start;
  // Returns how long to wait until the next call. It is first called right after `on_start`, and it
  // is called early when a child process ends or a signal arrives.
  std::function<std::chrono::milliseconds()> look;
  // Whether a process has not yet died of `signal` only because the recorder is holding that back.
  // Such a process is killed two seconds after the signal.
  std::function<bool(int64_t process_id, int signal)> holds_signal;
  // The processes that have been recorded so far, for a system that cannot list descendants.
  std::function<std::vector<int64_t>()> recorded_processes;
};

// If a standard stream is closed, the next file that is opened gets its number, and would be
// mistaken for that stream. Call this before opening files, to keep such numbers taken. The command
// still finds those streams closed.
void HoldClosedStreams();

// Runs `launch` and waits for it to end. The command gets this process's streams, terminal and
// signal settings. Signals such as SIGINT and SIGTERM reach it exactly once, whether they were sent
// to this process or to the group. Set `is_wrapper` for a command such as a shell or npm: SIGINT
// then goes to every process that it started, as Ctrl-C would.
//
// Unless the command has an output file, this process gives up its standard input and output, so
// that a pipeline sees them close when the command closes them. There must be no other thread.
Ending Supervise(const Launch& launch, bool is_wrapper, const Onlooker& onlooker);

// From now on, a write to a pipe without a reader fails, and does not kill this process. Programs
// that are started later would inherit that.
void IgnoreBrokenPipes();

// Ends this process by `signal`, without a core dump. Returns if the default action of that signal
// is not to end a process.
void DieBySignal(int signal);

}  // namespace tickscope::internal

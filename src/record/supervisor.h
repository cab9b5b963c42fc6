#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "record/launch.h"

namespace tickscope::internal {

// How a command ended.
struct Ending {
  int status = 0;        // As a shell gives it.
  int signal = 0;        // The one that killed it, if any.
  int start_error = 0;   // The `errno` that kept it from starting, if any.
  size_t survivors = 0;  // Processes that it left running.
};

// Runs `launch` as if this process were not there: with its streams, terminal and signal settings,
// and with each signal that this process gets, once. If `is_wrapper`, as a shell or npm is, SIGINT
// goes to all that the command started, as Ctrl-C would. Gives up standard input and output, so
// that a pipeline sees them close when the command closes them. There must be no other thread.
Ending Supervise(const Launch& launch, bool is_wrapper,
                 const std::function<void(int64_t process_id)>& on_start);

// Ends this process by `signal`, without a core dump. Returns if that signal ends no process.
void DieBySignal(int signal);

}  // namespace tickscope::internal

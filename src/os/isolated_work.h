#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

// Runs work that may never end, or may crash, in a child process where it can do no harm.

namespace tickscope::internal {

// Calls `work` in a forked child, with the descriptor of a pipe. Waits for that child to end, and
// returns what it wrote there. Returns nothing, with `errno` set, if no child can be started.
std::optional<std::string> OutputOfChild(const std::function<void(int output)>& work);

// Calls `step` with 0, 1, and so on below `step_count` in a forked child, and returns the results
// in order. The child stops at the first step that returns nothing, throws, crashes, or uses more
// than `cpu_per_step` of processor time. Only the results before that step are returned, and none
// if no child can be started. A result must not contain a NUL byte.
//
// Other threads may be running. The child has no copy of them, so a lock that one of them held
// stays locked there. `step` must therefore take no lock, except by allocating memory, which the C
// library keeps usable across a fork.
std::vector<std::string> RunInChildProcess(
    size_t step_count, std::chrono::microseconds cpu_per_step,
    const std::function<std::optional<std::string>(size_t)>& step);

}  // namespace tickscope::internal

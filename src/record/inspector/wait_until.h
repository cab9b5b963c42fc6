#pragma once

#include <chrono>
#include <thread>

namespace tickscope::internal {

// Asks `is_done` once in each `period`, until it says yes or `limit` has passed. Returns its last
// answer. Ctrl-C does not cut the wait short, because clean-up waits too.
template <typename Test>
bool WaitUntil(std::chrono::milliseconds limit, const Test& is_done,
               std::chrono::milliseconds period = std::chrono::milliseconds(10)) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (!is_done()) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    std::this_thread::sleep_for(period);
  }
  return true;
}

}  // namespace tickscope::internal

#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <deque>
#include <future>
#include <utility>

// Runs numbered tasks on several threads, yet lets them act on shared state in their order.

namespace tickscope::internal {

// Starts `task` on a thread of its own, if more than one job is allowed and a thread can be had.
// Otherwise it runs when its result is asked for.
template <typename Task>
auto StartTask(unsigned jobs, Task task) {
  return std::async(jobs > 1 ? std::launch::async | std::launch::deferred : std::launch::deferred,
                    std::move(task));
}

// A task's place in the order. If an earlier task has failed, the methods throw its exception.
struct Turn {
  std::shared_future<void>
      previous;  // The end of the task before, unless that is known to be past.

  // Waits until all earlier tasks have ended. From then until this task ends, no other task gets
  // past this call, so the task may use what they share.
  void Await() const {
    if (previous.valid()) previous.get();
  }

  // Does not wait. A long task calls this now and then.
  void StopIfAbandoned() const {
    if (previous.valid() && previous.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
      previous.get();
  }
};

// Calls `task(index, turn)` for each index below `count`, with up to `at_once` tasks under way,
// which must be at least 1. A task ends only after those before it, so no more than that many hold
// results. No thread is started if only one task can run at a time. If tasks throw, the exception
// with the lowest index is passed on.
template <typename Task>
void RunInTurns(size_t count, unsigned at_once, const Task& task) {
  // `turn` is taken by value, so that a task that has ended does not keep all earlier ones alive.
  const auto run = [&](size_t index, Turn turn) {  // NOLINT(performance-unnecessary-value-param)
    try {
      task(index, turn);
    } catch (...) {
      turn.Await();
      throw;
    }
    turn.Await();
  };
  // A deferred task runs on the thread that waits for it, as does one for which no thread is left.
  const std::launch policy = std::min<size_t>(at_once, count) > 1
                                 ? std::launch::async | std::launch::deferred
                                 : std::launch::deferred;
  std::deque<std::shared_future<void>> under_way;  // Its destructor waits for the threads.
  for (size_t next = 0; next < count || !under_way.empty(); under_way.pop_front()) {
    for (; next < count && under_way.size() < at_once; ++next) {
      const Turn turn = under_way.empty() ? Turn() : Turn{under_way.back()};
      under_way.push_back(std::async(policy, run, next, turn));
    }
    under_way.front().get();
  }
}

}  // namespace tickscope::internal

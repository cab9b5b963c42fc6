#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <exception>
#include <future>
#include <mutex>
#include <utility>
#include <vector>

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
  std::shared_future<void> previous;  // The end of the task before, if there is one.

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
  std::mutex mutex;  // Guards the next two.
  size_t next = 0;
  Turn after_all;
  const auto work = [&] {
    std::unique_lock lock(mutex);
    while (next < count) {
      std::promise<void> end;
      const size_t index = next++;
      const Turn turn = std::exchange(after_all, {end.get_future()});
      lock.unlock();
      std::exception_ptr failure;
      try {
        task(index, turn);
      } catch (...) {
        failure = std::current_exception();
      }
      try {
        turn.Await();
      } catch (...) {
        failure = std::current_exception();
      }
      lock.lock();
      if (failure) next = count;
      failure ? end.set_exception(failure) : end.set_value();
    }
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min<size_t>(at_once, count))
    helpers.push_back(StartTask(at_once, work));
  work();
  for (std::future<void>& helper : helpers) helper.get();
  after_all.Await();
}

}  // namespace tickscope::internal

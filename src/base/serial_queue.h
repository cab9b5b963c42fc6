#pragma once

#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>

namespace tickscope::internal {

// Tasks that must run one at a time and in order, but may run on any thread that has time to spare.
// One thread posts them. The queue has no thread of its own.
class SerialQueue {
 public:
  // With more than `most_waiting` tasks behind, the posting thread runs them itself.
  explicit SerialQueue(size_t most_waiting) : most_waiting_(most_waiting) {}

  // Both throw what a task has thrown. No task runs after that.
  void Post(std::function<void()> task);
  void Drain() { RunUntilAtMost(0); }

  // For any thread. Whether RunNext() would probably find a task to run.
  bool HasSpareWork();
  // Runs the next task, unless there is none or another thread is running one.
  void RunNext();

 private:
  void RunUntilAtMost(size_t waiting);
  // The caller holds `running_`. Returns false if no more than `leave` tasks were waiting.
  bool RunFirst(size_t leave);

  size_t most_waiting_;
  std::mutex running_;  // Held while a task runs. It also guards `failure_`.
  std::exception_ptr failure_;
  std::mutex mutex_;  // Guards the members below.
  std::deque<std::function<void()>> tasks_;
  bool is_running_ = false;
};

}  // namespace tickscope::internal

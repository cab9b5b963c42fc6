#include "base/serial_queue.h"

#include <utility>

namespace tickscope::internal {

void SerialQueue::Post(std::function<void()> task) {
  {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
    if (tasks_.size() <= most_waiting_) return;
  }
  RunUntilAtMost(most_waiting_);
}

bool SerialQueue::HasSpareWork() {
  const std::lock_guard lock(mutex_);
  return !is_running_ && !tasks_.empty();
}

void SerialQueue::RunNext() {
  if (const std::unique_lock running(running_, std::try_to_lock); running) RunFirst(0);
}

void SerialQueue::RunUntilAtMost(size_t waiting) {
  const std::lock_guard running(running_);
  while (RunFirst(waiting)) continue;
  if (failure_) std::rethrow_exception(failure_);
}

bool SerialQueue::RunFirst(size_t leave) {
  std::unique_lock lock(mutex_);
  if (tasks_.size() <= leave) return false;
  const std::function<void()> task = std::move(tasks_.front());
  tasks_.pop_front();
  is_running_ = true;
  lock.unlock();
  try {
    if (!failure_) task();
  } catch (...) {
    failure_ = std::current_exception();
  }
  lock.lock();
  is_running_ = false;
  return true;
}

}  // namespace tickscope::internal

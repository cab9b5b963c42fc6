#include "load/turns.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <future>
#include <mutex>
#include <vector>

namespace tickscope::internal {

struct Turn::Queue {
  struct Abandoned {};

  // Returns false if the turn will never come, because an earlier task has failed.
  bool WaitFor(size_t index, std::unique_lock<std::mutex>& lock) {
    changed.wait(lock, [&] { return failure || current == index; });
    return !failure;
  }

  std::mutex mutex;
  std::condition_variable changed;
  size_t current = 0;  // The task whose turn it is.
  std::exception_ptr failure;
};

void Turn::Await() const {
  std::unique_lock lock(queue_.mutex);
  if (!queue_.WaitFor(index_, lock)) throw Queue::Abandoned();
}

void Turn::StopIfAbandoned() const {
  const std::lock_guard lock(queue_.mutex);
  if (queue_.failure) throw Queue::Abandoned();
}

void RunInTurns(size_t count, unsigned threads,
                const std::function<void(size_t index, const Turn& turn)>& task) {
  Turn::Queue queue;
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t index = next++; index < count; index = next++) {
      std::exception_ptr failure;
      try {
        task(index, Turn(queue, index));
      } catch (...) {
        failure = std::current_exception();
      }
      std::unique_lock lock(queue.mutex);
      if (!queue.WaitFor(index, lock)) return;
      queue.failure = failure;
      ++queue.current;
      queue.changed.notify_all();
      if (failure) return;
    }
  };
  // With `deferred`, a thread that cannot be started leaves its share to the others.
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min<size_t>(threads, count))
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, work));
  work();
  helpers.clear();  // Waits for the threads.
  if (queue.failure) std::rethrow_exception(queue.failure);
}

}  // namespace tickscope::internal

#pragma once

#include <cstddef>
#include <functional>

// Runs numbered tasks on several threads, yet lets them act on shared state in their order.

namespace tickscope::internal {

// A task's place in the order. Its methods end the task by throwing if an earlier task has failed.
// That exception is not a std::exception, and must not be caught.
class Turn {
 public:
  struct Queue;
  Turn(Queue& queue, size_t index) : queue_(queue), index_(index) {}

  // Waits until all earlier tasks have ended. From then until this task ends, no other task gets
  // past this call, so the task may use what they share.
  void Await() const;

  // Does not wait. A long task calls this now and then.
  void StopIfAbandoned() const;

 private:
  Queue& queue_;
  size_t index_;
};

// Calls `task` for each index below `count`, on up to `threads` threads, of which the caller's is
// one. A thread starts no other task until its last has had its turn, so at most `threads` tasks
// hold results at a time. If tasks throw, the exception with the lowest index is passed on.
void RunInTurns(size_t count, unsigned threads,
                const std::function<void(size_t index, const Turn& turn)>& task);

}  // namespace tickscope::internal

#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <deque>

#include "log_writer.h"
#include "stack.h"

namespace tickscope::sampling {

// Carries stacks from a polling interpreter to the sampling thread, without a lock. The sampling
// thread makes a request for each sample that is due, and the interpreter answers all open requests
// with one stack.
class Mailbox {
 public:
  explicit Mailbox(tickscope_sampler& shared) : shared_(shared) {}

  // Answers the open requests. Called on the interpreter's thread.
  void HandOver(const tickscope_frame* frames, size_t count);

  // These are called on the sampling thread. Collect() writes the answered requests to the log, and
  // must be called before each Request().
  void Collect(LogWriter& log);
  void Request(uint64_t time_us, tickscope_activity activity);

  // Whether a request before the latest still has no answer.
  bool is_overdue() const { return open_.size() > 1; }

  // Withdraws the requests that have no answer, and returns how many they were.
  uint64_t Cancel();

 private:
  struct Answer {
    uint32_t request_count = 0;
    Stack stack;
  };
  // One request, or a series of them that is taken to be evenly spaced in time.
  struct Requests {
    uint64_t first_us = 0;
    uint64_t last_us = 0;
    uint64_t count = 0;
    tickscope_activity activity = TICKSCOPE_RUNNING;
  };

  tickscope_sampler& shared_;

  // A ring buffer that cannot overflow: each answer needs a request, and answers are collected
  // before each request, so at most two are ever waiting.
  std::array<Answer, 4> answers_;
  std::atomic<uint32_t> answered_ = 0;
  uint32_t collected_ = 0;
  std::deque<Requests> open_;
};

}  // namespace tickscope::sampling

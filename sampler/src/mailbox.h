#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <deque>

#include "log_writer.h"
#include "stack.h"

namespace tickscope::sampling {

// Carries stacks from a polling interpreter to the sampling thread, without a lock.
class Mailbox {
 public:
  explicit Mailbox(tickscope_sampler& shared) : shared_(shared) {}

  // On the interpreter's thread.
  void HandOver(const tickscope_frame* frames, size_t count);

  // On the sampling thread, which must collect before each request.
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
  // Requests at even distances in time.
  struct Requests {
    uint64_t first_us = 0;
    uint64_t last_us = 0;
    uint64_t count = 0;
    tickscope_activity activity = TICKSCOPE_RUNNING;
  };

  tickscope_sampler& shared_;

  // An answer needs a request, and answers are collected before each of those, so at most two are
  // ever waiting: the ring cannot fill.
  std::array<Answer, 4> answers_;
  std::atomic<uint32_t> answered_ = 0;
  uint32_t collected_ = 0;
  std::deque<Requests> open_;
};

}  // namespace tickscope::sampling

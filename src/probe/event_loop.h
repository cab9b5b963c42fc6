#pragma once

#include <optional>

#include "base/process_image.h"

namespace tickscope::internal {

// Reads the counters that libuv keeps for one of Node's event loops.
class EventLoop {
 public:
  struct Reading {
    uint64_t turns = 0;
    bool is_waiting = false;  // For events, right now.
  };

  // Looks for the thread's loop among the words of its stack between two addresses. A worker keeps
  // its loop within its own stack. Nothing if there is none, or its libuv is older than 1.45.
  static std::optional<EventLoop> Find(const ProcessImage& process, uint64_t stack_pointer,
                                       uint64_t stack_end, bool is_worker);

  // Nothing if the loop is gone.
  std::optional<Reading> Read(const ProcessImage& process) const;

 private:
  explicit EventLoop(uint64_t metrics) : metrics_(metrics) {}

  uint64_t metrics_;
};

}  // namespace tickscope::internal

#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "block_registry.h"
#include "log_writer.h"
#include "mailbox.h"

namespace tickscope::sampling {

// The thread that takes samples and writes their log. It runs from construction until Stop().
class SamplingThread {
 public:
  struct Sources {
    const tickscope_sampler& shared;
    BlockRegistry& blocks;
    Mailbox* mailbox;  // Null if the interpreter publishes its position.
  };

  // Throws std::system_error.
  SamplingThread(Sources sources, const std::string& engine, const char* path, uint32_t hertz);

  // Must be called exactly once, before destruction. Returns 0 or an errno value.
  int Stop(tickscope_counts& counts);

 private:
  using Clock = std::chrono::steady_clock;

  void Run();
  void SampleUntilStopped();
  bool SleepUntil(Clock::time_point time);
  void Sample(uint64_t time_us);

  Sources from_;
  std::chrono::microseconds interval_;
  LogWriter log_;
  int error_ = 0;

  std::mutex mutex_;
  std::condition_variable wake_;
  bool is_stopping_ = false;
  std::thread thread_;
};

}  // namespace tickscope::sampling

#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <string>

#include "probe/native/address_space.h"
#include "run_folder/run_file.h"

namespace tickscope::internal {

// Takes an exact stack at each tick that V8 logs during `tickscope run`, and stores it beside the
// log.
//
// V8 takes a tick in a signal handler. A hardware breakpoint on that handler makes perf copy the
// thread's registers and stack at the same moment, so the log's times and states stay valid, and no
// second timer has to run. Where that is not allowed, or for a V8 whose layout is unknown, this
// does nothing, and the log's own stacks are used.
class TickFollower {
 public:
  TickFollower(std::string folder, const RunFile& run);
  TickFollower(const TickFollower&) = delete;
  TickFollower& operator=(const TickFollower&) = delete;
  ~TickFollower();

  void Watch(const RecordedProcess& process);

  // Reads the snapshots that have come. Returns how soon to call again. Never throws Error.
  std::chrono::milliseconds Look();

  // Stores what is left. Never throws Error.
  void Finish();

  // Why some Node process has no exact stacks; empty if all have.
  const std::string& obstacle() const { return obstacle_; }

 private:
  class Process;

  std::string folder_;
  RecordOptions options_;
  Micros zero_;  // The start of the run, on SteadyClockUs().
  Micros last_news_;
  BinaryCache binaries_;
  std::map<int64_t, std::unique_ptr<Process>> processes_;
  std::string obstacle_;
};

}  // namespace tickscope::internal

#pragma once

#include <memory>
#include <string>

#include "os/inspect/perf_ring.h"
#include "record/outside/thread_file.h"

namespace tickscope::internal {

// Collects the exact stacks for one V8 log, from a ring that has a snapshot of each tick.
class FollowedThread {
 public:
  // `probe` must outlive it.
  FollowedThread(ProcessProbe& probe, const SampleFileHeader& header,
                 std::unique_ptr<PerfRing> ring);

  // Returns whether there were snapshots.
  bool Drain();

  // Ticks wait in memory until it is known which log they belong to. `started_ms` is when the
  // process started. Throws Error.
  void Write(const std::string& folder, int64_t started_ms);

 private:
  bool is_main() const { return header_.thread_id == header_.process_id; }
  void Add(Micros time, const ThreadSnapshot& snapshot);
  void FindLog(const std::string& folder, int64_t started_ms);

  SampleFileHeader header_;
  std::unique_ptr<PerfRing> ring_;
  ThreadFile file_;
  int64_t armed_ms_;
  uint64_t isolate_ = 0;
  Micros zero_ = 0;  // The log's, on SteadyClockUs().
};

}  // namespace tickscope::internal

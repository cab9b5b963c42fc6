#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>

#include "os/files/line_writer.h"
#include "record/monitor/thread_ledger.h"
#include "run_folder/run_file.h"

namespace tickscope::internal {

// Writes the run's CPU file. It reads the times from outside, so it costs the program nothing, and
// no readings are lost if the program is killed.
class CpuMonitor {
 public:
  // `started_ms` is when the run started. If the system does not report the times of threads, or
  // the file cannot be created, the run has no CPU file.
  CpuMonitor(const std::string& folder, int64_t started_ms);

  void Watch(const RecordedProcess& process);

  // Takes a reading of each process. Returns how soon to call again. Never throws Error.
  std::chrono::milliseconds Look();

 private:
  struct Watched {
    ThreadLedger threads;
    Micros since = 0;
  };

  Micros Now() const;

  Micros zero_;  // On SteadyClockUs().
  std::optional<LineWriter> file_;
  std::map<int64_t, Watched> watched_;
};

}  // namespace tickscope::internal

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/recording.h"
#include "os/process/proc_files.h"

namespace tickscope::internal {

// Follows the threads of one process from outside, and sums their processor time by role. When it
// finds one of V8's sampling threads, it also calls MakeThreadPrompt() for it.
class ThreadLedger {
 public:
  ThreadLedger(int64_t process_id, bool has_pool) : process_id_(process_id), has_pool_(has_pool) {}

  // Takes a new reading, with every field but `time` filled in. Returns nothing once the process is
  // gone.
  std::optional<CpuReading> Read();

 private:
  struct Entry {
    std::string name;
    int looks = 0;          // How often its name has been read.
    bool is_early = false;  // Started before the program's first line.
    bool runs_script = false;
    Micros cpu = 0;
    Micros queued = 0;  // How long it has waited for a processor.
  };

  void LookAt(const std::vector<ProcThread>& threads, size_t index);
  void FindWorkerBefore(const std::vector<ProcThread>& threads, size_t index);
  void AddTo(CpuReading& reading, const Entry& thread) const;

  int64_t process_id_;
  bool has_pool_;
  bool pool_has_names_ = false;
  bool has_profiler_ = false;
  // Every name that the main thread has had. Setting `process.title` changes it.
  std::set<std::string> main_names_;
  std::map<int64_t, Entry> living_;
  // The sums for the threads that have ended, and the main thread's latest time.
  CpuReading of_ended_;
};

}  // namespace tickscope::internal

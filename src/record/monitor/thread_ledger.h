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

// Follows the threads of one process from outside, and sums their processor time by what they do.
// When it finds a sampling thread of V8, it also applies MakeThreadPrompt().
class ThreadLedger {
 public:
  ThreadLedger(int64_t process_id, bool has_pool) : process_id_(process_id), has_pool_(has_pool) {}

  // Looks at the process again. Fills all but `time`. Nothing once the process is gone.
  std::optional<CpuReading> Read();

 private:
  enum class Role : uint8_t { kScript, kPool, kHelper, kSampler };

  struct Entry {
    std::string name;
    int looks = 0;          // How often it has been seen.
    bool is_early = false;  // Started before the program's first line.
    bool runs_script = false;
    Micros cpu = 0;
  };

  void LookAt(const std::vector<ProcThread>& threads, size_t index);
  void FindWorkerBefore(const std::vector<ProcThread>& threads, size_t index);
  Role RoleOf(const Entry& thread) const;
  void AddTo(CpuReading& reading, const Entry& thread) const;

  int64_t process_id_;
  bool has_pool_;
  bool pool_has_names_ = false;
  bool has_profiler_ = false;
  std::set<std::string> main_names_;  // `process.title` changes it.
  std::map<int64_t, Entry> living_;
  CpuReading of_ended_;  // Of the threads that have ended; and `main`.
};

}  // namespace tickscope::internal

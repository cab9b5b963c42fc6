#pragma once

#include <set>
#include <vector>

#include "os/process/proc_files.h"

namespace tickscope::internal {

// Notices the threads that a Node process starts and ends.
class ThreadList {
 public:
  explicit ThreadList(int64_t process_id) : process_id_(process_id) {}

  // Returns false if the process has ended, or has become another program by exec.
  bool Update();

  // The changes that the last update found. At first, all threads have started.
  const std::vector<ProcThread>& started() const { return started_; }
  const std::vector<int64_t>& ended() const { return ended_; }

 private:
  int64_t process_id_;
  std::set<int64_t> known_;
  std::vector<ProcThread> started_;
  std::vector<int64_t> ended_;
};

}  // namespace tickscope::internal

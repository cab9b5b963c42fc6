#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What Linux says of running processes. Looking neither stops nor signals them. A process may end
// at any moment, so each answer may be missing.

namespace tickscope::internal {

int64_t OwnProcessId();

// Nothing for a process that has ended, even if its parent has yet to collect it.
std::optional<int64_t> LivingParentOf(int64_t process_id);

// All processes below this one.
std::vector<int64_t> LivingDescendants();
bool IsLivingDescendant(int64_t process_id);

// User and system time of all its threads, those that have ended included.
std::optional<int64_t> CpuTimeOfProcessUs(int64_t process_id);

struct ThreadTimes {
  int64_t running_us = 0;
  int64_t queued_us = 0;  // Ready to run, but without a processor.
};

// One thread of a process, as /proc shows it.
class ProcThread {
 public:
  // In the order in which they were started, which puts the main thread first.
  static std::vector<ProcThread> AllOf(int64_t process_id);

  int64_t id() const { return id_; }
  std::string Name() const;
  std::optional<ThreadTimes> Times() const;
  int64_t BytesWritten() const;  // 0 if not known.

 private:
  ProcThread(int64_t id, std::string folder) : id_(id), folder_(std::move(folder)) {}
  int64_t id_;
  std::string folder_;
};

}  // namespace tickscope::internal

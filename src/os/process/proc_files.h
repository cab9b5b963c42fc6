#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/process_image.h"

// Reads facts about running processes from Linux, mostly from /proc. That neither stops nor signals
// them. A process may end at any moment, so each answer may be missing.

namespace tickscope::internal {

int64_t OwnProcessId();

// How many processors this process may run on.
unsigned AvailableProcessors();

// How many threads it can have at most. The WebAssembly build has one.
unsigned MostThreads();

// The id of the process's parent. Nothing if the process has ended, even if its parent has not yet
// reaped it.
std::optional<int64_t> LivingParentOf(int64_t process_id);

// The children of these processes, their children and so on.
std::vector<int64_t> LivingDescendantsOf(std::vector<int64_t> ancestors);
inline std::vector<int64_t> LivingDescendants() { return LivingDescendantsOf({OwnProcessId()}); }
bool IsLivingDescendant(int64_t process_id);

// The process that a thread belongs to. A main thread has its process's id.
std::optional<int64_t> ProcessOfThread(int64_t thread_id);

// The value of a line such as "SigCgt" in the process's status file; empty if there is none.
std::string StatusField(int64_t process_id, std::string_view name);

// The program and its arguments, without empty words at the end.
std::vector<std::string> CommandLineOf(int64_t process_id);

// The process's mapped memory, in order of address. Empty if this user may not see it.
std::vector<MemoryRegion> MemoryRegionsOf(int64_t process_id);

// The user and system time of all the process's threads, including those that have ended.
std::optional<int64_t> CpuTimeOfProcessUs(int64_t process_id);

struct ThreadTimes {
  int64_t running_us = 0;
  int64_t queued_us = 0;  // Ready to run, but without a processor.
};

// One thread of a process, as /proc shows it.
struct ProcThread {
  // A process's threads in the order in which they were started, so the main thread is first.
  static std::vector<ProcThread> AllOf(int64_t process_id);

  std::string Name() const;
  std::optional<ThreadTimes> Times() const;
  int64_t BytesWritten() const;  // 0 if not known.

  int64_t id = 0;
  std::string folder;  // Its own in /proc, with a slash at the end.
};

}  // namespace tickscope::internal

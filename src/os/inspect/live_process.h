#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/process_image.h"
#include "os/descriptor.h"

namespace tickscope::internal {

// Reads another process without stopping it. That takes the same rights as attaching a debugger.
std::unique_ptr<ProcessImage> OpenProcessImage(int64_t process_id);

// Empty if this user may read the process's memory. Otherwise the cause, and the remedies.
std::string WhyMemoryIsClosed(int64_t process_id);

// What a thread is doing, according to /proc/PID/task/TID/syscall.
struct ThreadWait {
  bool is_asleep = false;   // Otherwise it runs or is ready to, and the other members are 0.
  int64_t system_call = 0;  // Its number on x86-64, or -1 for a thread that is stopped or paging.
  uint64_t stack_pointer = 0;
  uint64_t instruction = 0;

  uint64_t arguments_hash = 0;

  bool operator==(const ThreadWait&) const = default;

  // Whether both are in the same call at the same depth, whatever their arguments.
  bool is_at(const ThreadWait& other) const {
    return stack_pointer == other.stack_pointer && instruction == other.instruction;
  }

  // Whether it is one of the calls in which threads wait to be given work.
  bool awaits_work() const;
};

// Tells where a thread sleeps, without waking it.
class WaitReader {
 public:
  WaitReader(int64_t process_id, int64_t thread_id);

  // Nothing once the thread has ended.
  std::optional<ThreadWait> Read() const;

 private:
  Descriptor file_;
};

// Lets this process open as many files as its hard limit allows. Programs that it starts afterwards
// would inherit that.
void RaiseDescriptorLimit();

}  // namespace tickscope::internal

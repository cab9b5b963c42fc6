#include "os/process/prompt_thread.h"

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace tickscope::internal {
namespace {

// The first version of the kernel's `struct sched_attr`, which glibc declares only from 2.41.
struct SchedulingAttributes {
  uint32_t size;
  uint32_t policy;
  uint64_t flags;
  int32_t nice;
  uint32_t priority;
  uint64_t runtime_ns;
  uint64_t deadline_ns;
  uint64_t period_ns;
};

}  // namespace

void MakeThreadPrompt(int64_t thread_id) {
  constexpr uint64_t kShortestSliceNs = 100'000;
  const auto thread = static_cast<pid_t>(thread_id);
  SchedulingAttributes attributes{};
  if (syscall(SYS_sched_getattr, thread, &attributes, sizeof attributes, 0) != 0 ||
      attributes.policy != SCHED_OTHER) {
    return;
  }
  attributes.runtime_ns = kShortestSliceNs;
  syscall(SYS_sched_setattr, thread, &attributes, 0);
}

}  // namespace tickscope::internal

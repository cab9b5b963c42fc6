#include "os/processors.h"

#include <sched.h>

namespace tickscope::internal {

unsigned AvailableProcessors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace tickscope::internal

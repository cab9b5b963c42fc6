#pragma once

#include <cstdint>

#include "model/profile.h"

namespace tickscope::internal {

// The stacks that a Node process's JavaScript threads have right now, as a profile with one sample
// for each thread. The main thread is first. A thread that waits for events has an idle sample.
// Throws Error, with the cause and the remedies, if the process cannot be read.
Profile DumpStacks(int64_t process_id);

}  // namespace tickscope::internal

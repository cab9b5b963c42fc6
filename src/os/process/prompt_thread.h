#pragma once

#include <cstdint>

namespace tickscope::internal {

// Asks Linux to let a thread run as soon as it wakes, by giving it the shortest time slice. That
// needs no rights and gives the thread no larger share of the processor. Before Linux 6.12, and for
// a thread with another scheduling policy, it does nothing.
//
// V8's sampling thread needs this. When it shares a processor with a server that has just woken, it
// otherwise waits until that server sleeps again, and so never sees a short request.
void MakeThreadPrompt(int64_t thread_id);

}  // namespace tickscope::internal

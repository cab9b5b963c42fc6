#pragma once

#include "model/profile.h"

// Corrections to the state that an engine gave its ticks. Both need the names of native frames, and
// come before the thread is weighed.

namespace tickscope::internal {

bool HasIdleTicks(const Thread& thread);

// Some engines keep ticking while they wait, and never say that they are idle: workers of Node 12,
// for one. Makes idle the ticks in the system's wait for events with nothing else on the stack.
void MarkSampledWaits(const Profile& profile, Thread& thread);

// Node calls its loop idle whenever no callback runs, although that is when it accepts connections,
// reads sockets and does TLS handshakes. Makes busy the idle ticks in native code that is no wait.
void MarkWorkBetweenCallbacks(const Profile& profile, Thread& thread, Micros interval);

}  // namespace tickscope::internal

#pragma once

#include "model/profile.h"

// Corrections to the state that an engine gave its ticks. They need the names of native frames, and
// come before the thread is weighed.

namespace tickscope::internal {

// Some engines keep ticking while they wait, and never say that they are idle: workers of Node 12,
// for one. Makes idle the ticks in the system's wait for events with nothing else on the stack.
void MarkSampledWaits(const Profile& profile, Thread& thread);

// Node calls its loop idle whenever no callback runs, although that is when it accepts connections,
// reads sockets and does TLS handshakes. Makes busy the idle ticks in native code that is no wait.
void MarkWorkBetweenCallbacks(const Profile& profile, Thread& thread);

// V8 writes each script's source and each new function to its log as it compiles them, which can
// double the time to load a module. Before Node 24 it has no state for that, so the program would
// be charged. Gives the logging state to the ticks that are plainly in the log's writer.
void MarkLogWriting(const Profile& profile, Thread& thread);

}  // namespace tickscope::internal

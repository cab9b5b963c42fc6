#pragma once

#include "model/profile.h"

// Corrections to the VM states that V8 gave its ticks. ThreadBuilder applies them before it weighs
// the ticks. They depend on the names of native frames.

namespace tickscope::internal {

// Some runtimes, such as Node 8 to 12 on Windows and the workers of Node 12, keep ticking while
// they wait for events but never report the idle state. This makes a tick idle if it is in the
// system's wait for events and has no other frame. If the system's library has no symbols, the wait
// is recognised as an instruction on which the thread stays from tick to tick.
void MarkSampledWaits(const Profile& profile, Thread& thread);

// Node reports the idle state whenever no callback runs, although that is when it accepts
// connections, reads sockets and does TLS handshakes. This makes an idle tick busy if it is in
// native code that is not a wait. It needs `thread.interval`.
void MarkWorkBetweenCallbacks(const Profile& profile, Thread& thread);

// V8 writes each script's source and each new function to its log as it compiles them, which can
// double the time to load a module. Before Node 24 it has no state for that, so the program would
// be charged. This gives the logging state to the ticks that are plainly in the log's writer.
void MarkLogWriting(const Profile& profile, Thread& thread);

// Whether a native function of this name belongs to the writer of V8's log.
bool WritesV8Log(std::string_view symbol);

}  // namespace tickscope::internal

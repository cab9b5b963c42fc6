#pragma once

#include <span>

#include "model/profile.h"

// While a CPU profiler runs inside a process, V8 writes nothing to its log. The idle tick that may
// end such a silence makes it look like a wait. These functions use other evidence to correct the
// kinds of a weighed thread's gaps. None changes the sum of the gaps.

namespace tickscope::internal {

// On a loaded machine, a sampler that is merely late is silent for up to this many intervals.
inline constexpr Micros kLateIntervals = 20;

// Marks as silenced each gap in which the thread is known to have run, at one of `times`, where a
// working sampler would have written a tick. `times` are in order.
void MarkSilencesWithWork(Thread& thread, std::span<const Micros> times, bool engine_marks_waits);

// Marks as silenced each long gap that begins in a call to the inspector, which is how a program
// starts a profiler of its own.
void MarkSilencesAfterInspector(const Profile& profile, Thread& thread);

// For a whole log in which the runtime never gets to its main script: `--cpu-prof` shuts the log
// from start-up until just before the exit. Marks as silenced the long gaps near the end.
void MarkSilenceBeforeProgram(Thread& thread);

// Settles the gaps of a process's main thread by its loop turns and the processor time that it
// used. A silenced gap becomes idle as far as the thread did not run, and an idle gap becomes
// silenced as far as the thread plainly did.
void SettleSilences(Thread& thread, std::span<const CpuReading> readings);

}  // namespace tickscope::internal

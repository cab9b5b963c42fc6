#pragma once

#include <span>

#include "model/profile.h"

// While another CPU profiler runs inside a process, V8 writes nothing to its log. If an idle tick
// ends such a silence, it looks like a wait. These functions use other evidence to correct the
// kinds of a weighed thread's gaps. None of them changes the total length of the gaps.

namespace tickscope::internal {

// On a loaded machine, a sampler that is merely late is silent for up to this many intervals.
inline constexpr Micros kLateIntervals = 20;

// `times` are moments, in order, at which the thread is known to have run. Marks a gap as silenced
// if it holds such moments and a working sampler would have written a tick for them.
void MarkSilencesWithWork(Thread& thread, std::span<const Micros> times, bool engine_marks_waits);

// Marks as silenced each long gap that begins in a call to the inspector, which is how a program
// starts a profiler of its own.
void MarkSilencesAfterInspector(const Profile& profile, Thread& thread);

// Marks the long gaps near the end as silenced. Use it for a whole log in which the runtime never
// reaches its main script: `--cpu-prof` closes the log from start-up until just before the exit.
void MarkSilenceBeforeProgram(Thread& thread);

// Corrects the gaps of a process's main thread from its loop turns and the processor time that it
// used. As much of a silenced gap becomes idle as the thread did not run, and as much of an idle
// gap becomes silenced as the thread plainly did run.
void SettleSilences(Thread& thread, std::span<const CpuReading> readings);

}  // namespace tickscope::internal

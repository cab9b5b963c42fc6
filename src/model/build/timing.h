#pragma once

#include "model/build/thread_builder.h"

// How the times of ticks become an interval, weights and gaps. Importers use ThreadBuilder, which
// takes these steps for them.

namespace tickscope::internal {

// The value for `thread.interval`, which is at least 1. It is the usual time between two ticks
// while the thread was busy, however many waits there are. Sampling says what is used instead, and
// when.
Amount ChooseInterval(const Thread& thread, const Sampling& sampling, const Measure& measure);

// Divides the thread's time among its samples and gaps, so that together they add up to exactly
// `end - start`. A tick weighs the time since the tick before it. After a wait or a silence it
// weighs `thread.interval`, which must be positive, and the rest becomes a gap. The gap is idle if
// an idle tick ends it or the engine never marks its waits, and otherwise unsampled.
//
// The first tick stands for the time before it, so `start` may move back by an interval, though
// not past the clock's zero.
void WeighSamples(Thread& thread, const Sampling& sampling);

// Whether two neighbouring ticks came so close together that they share the time before them. The
// weight of either then depends on the other.
bool ShareTheirTime(const Sample& before, const Sample& sample, Micros interval);

}  // namespace tickscope::internal

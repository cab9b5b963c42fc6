#pragma once

#include <optional>

#include "model/thread.h"

namespace tickscope::internal {

// What a tick weighs when nothing in the input says.
inline constexpr Micros kAssumedInterval = 1000;

// What is known of the sampler that took a thread's ticks.
struct Sampling {
  std::optional<Micros> asked_interval;  // A real sampler is never faster, and often slower.
  bool marks_waits = true;               // Each wait of the event loop ends with an idle tick.
  bool keeps_time = false;  // It makes up for a late tick, so each weighs exactly the interval.
};

// The usual time between two ticks while the thread was busy. Waits are left out of the measure,
// however many there are. Nothing if the ticks do not show it.
std::optional<Micros> MeasureInterval(const Thread& thread, const Sampling& sampling);

// Shares the thread's time out among its samples and gaps, so that together they add up to exactly
// `end - start`. A tick weighs the time since the tick before it. After a wait or a silence it
// weighs `thread.interval`, and the rest becomes a gap. The gap is idle if an idle tick ends it or
// the engine never marks its waits, and otherwise unsampled.
//
// The first tick stands for the time before it, so `start` may move back by an interval,
// as far as the clock's zero.
void WeighSamples(Thread& thread, const Sampling& sampling);

// Whether two neighbouring ticks came so close together that they share the time before them. The
// weight of either then depends on the other.
bool ShareTheirTime(const Sample& before, const Sample& sample, Micros interval);

// Gives a busy sample of a weighed thread another weight. The thread's start moves by the
// difference, so that its parts still add up. Does nothing for other samples or absurd weights.
void Reweigh(Thread& thread, size_t index, Micros weight);

// Sets `thread.interval`, from the ticks if they show it, and then weighs the samples.
void MeasureAndWeigh(Thread& thread, const Sampling& sampling);

}  // namespace tickscope::internal

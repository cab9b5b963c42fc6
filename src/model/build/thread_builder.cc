#include "model/build/thread_builder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/lists.h"
#include "model/build/silences.h"
#include "model/build/tick_states.h"
#include "model/build/timing.h"

namespace tickscope::internal {
namespace {

// Gives a busy sample of a weighed thread another weight. The thread's start moves by the
// difference, so that its parts still add up. Other samples and absurd weights are ignored.
void Reweigh(Thread& thread, size_t index, Micros weight) {
  if (!thread.has_times || index >= thread.samples.size() ||
      IsAsleep(thread.samples[index].state) || weight < 1 || weight > 2 * kLongestInterval) {
    return;
  }
  thread.start -= weight - std::exchange(thread.samples[index].amount, weight);
}

}  // namespace

void ThreadBuilder::SeeTime(Micros time) {
  if (!std::exchange(has_seen_time_, true)) thread_.start = thread_.end = time;
  thread_.start = std::min(thread_.start, time);
  thread_.end = std::max(thread_.end, time);
}

void ThreadBuilder::JoinCommonClock(Micros zero) {
  for (Sample& sample : thread_.samples) sample.time -= zero;
  thread_.start -= zero;
  thread_.end -= zero;
  thread_.has_common_clock = true;
}

void ThreadBuilder::SeeWork(Micros time, Micros interval) {
  SeeTime(time);
  if (thread_.samples.empty()) return;
  const Micros last_seen = std::max(thread_.samples.back().time,
                                    work_without_ticks_.empty() ? 0 : work_without_ticks_.back());
  if (time - last_seen > interval) work_without_ticks_.push_back(time);
}

bool ThreadBuilder::AddWeighted(Sample sample, double ticks, double amount) {
  if (!profile_.CountWeight(ticks, amount)) return false;
  has_stated_weights_ = true;
  sample.logged_state = static_cast<uint8_t>(sample.state);  // VmState has current V8's numbers.
  Amount amount_left = sample.state == VmState::kIdle ? 0 : std::llround(amount);
  // A sample holds 32 bits of ticks, so a larger count takes several.
  for (uint64_t left = std::llround(ticks); left > 0; left -= sample.ticks) {
    sample.ticks = static_cast<uint32_t>(std::min<uint64_t>(left, UINT32_MAX));
    const double share = sample.ticks / static_cast<double>(left);
    sample.amount = std::llround(static_cast<double>(amount_left) * share);
    amount_left -= sample.amount;
    thread_.samples.push_back(sample);
  }
  return true;
}

void ThreadBuilder::AddGap(const Gap& gap) {
  has_stated_weights_ = true;
  thread_.gaps.push_back(gap);
}

Thread& ThreadBuilder::Finish(const Sampling& sampling) && {
  if (!thread_.has_times) {
    thread_.start = thread_.end = 0;
  } else if (!sampling.keeps_order) {
    SortByTime();
  }
  if (has_stated_weights_) {
    if (thread_.has_times && sampling.is_idle_between_samples) FillWithIdleGaps();
    thread_.interval = ChooseInterval(thread_, sampling, profile_.profile().measure);
  } else {
    WeighTicks(sampling);
  }
  auto& threads = profile_.profile().threads;
  return threads[threads.Add(std::move(thread_))];
}

void ThreadBuilder::SortByTime() {
  if (thread_.samples.empty()) return;
  SortNearlySorted(thread_.samples, &Sample::time);
  SeeTime(thread_.samples.front().time);
  SeeTime(thread_.samples.back().time);
}

// The first tick stands for the interval before it, so that is where the clock starts.
void ThreadBuilder::StartClockAtZero() {
  if (thread_.samples.empty()) return;
  const Micros zero = thread_.samples.front().time - thread_.interval;
  for (Sample& sample : thread_.samples) sample.time -= zero;
  thread_.start = 0;
  thread_.end -= zero;
}

// A sample that would overlap the one before it is moved to follow that one.
void ThreadBuilder::FillWithIdleGaps() {
  Micros now = thread_.start;
  const auto idle_until = [&](Micros time) {
    if (time > now) thread_.gaps.push_back({std::exchange(now, time), time, Gap::Kind::kIdle});
  };
  for (Sample& sample : thread_.samples) {
    idle_until(sample.time - sample.amount);
    sample.time = now += sample.amount;
  }
  idle_until(thread_.end);
  thread_.end = now;
}

void ThreadBuilder::WeighTicks(Sampling sampling) {
  const Profile& profile = profile_.profile();
  const bool has_idle_ticks =
      AnyOf(thread_.samples, [](const Sample& sample) { return sample.state == VmState::kIdle; });
  sampling.marks_waits |= has_idle_ticks;
  // Waits must be known before the interval is measured, and the next correction needs the
  // interval.
  if (sampling.corrects_states && !has_idle_ticks) MarkSampledWaits(profile, thread_);
  thread_.interval = ChooseInterval(thread_, sampling, profile_.profile().measure);
  if (sampling.corrects_states && has_idle_ticks && sampling.idles_between_callbacks)
    MarkWorkBetweenCallbacks(profile, thread_);
  if (sampling.corrects_states) MarkLogWriting(profile, thread_);
  if (sampling.has_arbitrary_clock) StartClockAtZero();
  WeighSamples(thread_, sampling);
  for (const auto& [index, weight] : fixed_weights_) Reweigh(thread_, index, weight);
  MarkSilencesWithWork(thread_, work_without_ticks_, sampling.marks_waits);
}

}  // namespace tickscope::internal

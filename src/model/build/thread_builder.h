#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/build/profile_builder.h"

// The last step of every importer: from the samples in an input to a finished Thread.

namespace tickscope::internal {

// The sampling interval when nothing in the input gives one.
inline constexpr Micros kAssumedInterval = 1000;

// A longer interval is taken for damage, and is shortened to this.
inline constexpr Micros kLongestInterval = 60'000'000;

// What an importer knows about the sampler that took a thread's ticks.
struct Sampling {
  // The interval that the sampler was asked for, in the profile's unit. A real sampler is often
  // slower, so this is used only if no interval can be measured from the times of the ticks.
  std::optional<double> asked_interval;

  // Ticks stand for exactly the asked interval, however far apart they are, so none is measured.
  bool is_interval_exact = false;

  // The interval of a longer recording, of which the ticks are a part. It overrides the measured
  // one, unless the ticks are plainly closer together.
  std::optional<Micros> known_interval;

  // Each wait of the event loop ends with an idle tick. Idle ticks among the samples imply this.
  bool marks_waits = true;

  // The sampler makes up for a late tick, so each tick weighs exactly the interval.
  bool keeps_time = false;

  // The samples stay in the order of the input, and SeeTime() has been given each one's time.
  // Otherwise they are sorted by time.
  bool keeps_order = false;

  // For samples with stated weights and times, but no gaps: whatever time they leave is idle.
  bool is_idle_between_samples = false;

  // The clock's zero means nothing, so times are shifted to make the thread start at 0.
  bool has_arbitrary_clock = false;

  // The states are V8's, and those that are known to mislead are corrected. See tick_states.h.
  bool corrects_states = false;

  // The runtime is Node, which reports the state "idle" whenever no callback is running.
  bool idles_between_callbacks = false;
};

// Collects the samples of one thread. An input either lists ticks, which Finish() weighs by their
// times, or it states the weights itself. One thread cannot mix the two.
class ThreadBuilder {
 public:
  // `input` is the name of the file. `profile` must outlive the builder.
  ThreadBuilder(ProfileBuilder& profile, std::string input) : profile_(profile) {
    thread_.input = std::move(input);
  }

  // For the importer to fill in the rest, such as names, events and `has_times`.
  Thread& thread() { return thread_; }
  const Thread& thread() const { return thread_; }

  // Widens the thread's span to include `time`.
  void SeeTime(Micros time);
  bool has_seen_time() const { return has_seen_time_; }

  // Makes `zero` the zero of the clock, which this thread then shares with the others of its input.
  // Call it after the last sample has been added.
  void JoinCommonClock(Micros zero);

  void AddTick(const Sample& tick) { thread_.samples.push_back(tick); }

  // Gives the next tick this weight, whatever the times of its neighbours say.
  void SetWeightOfNextTick(Micros weight) { fixed_weights_[thread_.samples.size()] = weight; }

  // Records that the thread was running at `time`. If no tick is near, the sampler was silenced.
  // A time within `interval` of the last tick, or of the last such time, adds nothing.
  void SeeWork(Micros time, Micros interval);

  // Adds a sample with stated weights. They are doubles so that the caller's arithmetic cannot
  // overflow. Returns false, and adds nothing, if the profile's sums would pass base/limits.h.
  [[nodiscard]] bool AddWeighted(Sample sample, double ticks, double amount);

  // Adds a gap between samples with stated weights.
  void AddGap(const Gap& gap);

  // Sorts the samples, corrects their states, finds the interval, weighs the ticks and adds the
  // thread to the profile. Native frames must have their names by now. The result is valid until
  // the profile gets another thread.
  Thread& Finish(const Sampling& sampling) &&;

 private:
  void SortByTime();
  void StartClockAtZero();
  void FillWithIdleGaps();
  void WeighTicks(Sampling sampling);

  ProfileBuilder& profile_;
  Thread thread_;
  bool has_seen_time_ = false;
  bool has_stated_weights_ = false;
  std::map<size_t, Micros> fixed_weights_;  // By the index of the tick.
  std::vector<Micros> work_without_ticks_;
};

}  // namespace tickscope::internal

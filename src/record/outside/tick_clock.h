#pragma once

#include <functional>

#include "run_folder/sample_file.h"

namespace tickscope::internal {

// Turns what a thread was seen to do, span by span, into ticks like those of V8's log. Each busy
// tick stands for one interval. An idle tick ends a wait, and time before any other tick that no
// tick accounts for is unsampled. Each method goes on from where the last one stopped, and a time
// that has passed already adds nothing.
class TickClock {
 public:
  TickClock(Micros interval, std::function<void(const StoredTick&)> add_tick)
      : interval_(interval), add_tick_(std::move(add_tick)) {}

  Micros now() const { return now_; }

  // The thread waited for work.
  void Idle(Micros until);

  // The thread slept in the middle of its work, with this stack. Without a stack, the time is kept
  // for the next sleep that has one. A sleep is the likelier to be seen the longer it is, so that
  // gives each its due on average.
  void Block(Micros until, std::optional<StoredTick> tick);

  // The thread ran. Returns how long it has run since the last Sample().
  Micros Run(Micros until);
  void Sample(StoredTick tick);

  // Adds a tick for one interval of running time for which no sample came, and which is overdue.
  void MakeUpFor(StoredTick tick);

  // Nothing is known, or the thread was waiting for a processor.
  void Skip(Micros until) { Advance(until); }

  // Ends the present wait with a tick, so that it is stored even if nothing follows.
  void SettleIdle();

 private:
  Micros Advance(Micros until);
  void Add(StoredTick tick);

  Micros interval_;
  std::function<void(const StoredTick&)> add_tick_;
  Micros now_ = 0;
  Micros last_tick_ = 0;
  // The time of each kind that no tick stands for yet.
  Micros idle_ = 0;
  Micros blocked_ = 0;
  Micros running_ = 0;
};

}  // namespace tickscope::internal

#include "record/outside/tick_clock.h"

#include <algorithm>
#include <utility>

namespace tickscope::internal {

Micros TickClock::Advance(Micros until) {
  const Micros length = std::max<Micros>(0, until - now_);
  now_ += length;
  return length;
}

void TickClock::Idle(Micros until) { idle_ += Advance(until); }

void TickClock::Block(Micros until, std::optional<StoredTick> tick) {
  constexpr Micros kMostIntervalsKept = 4;
  blocked_ += Advance(until);
  if (!tick) blocked_ = std::min(blocked_, kMostIntervalsKept * interval_);
  while (tick && blocked_ >= interval_) {
    blocked_ -= interval_;
    tick->time = now_ - blocked_;
    Add(*tick);
  }
}

Micros TickClock::Run(Micros until) { return running_ += Advance(until); }

void TickClock::Sample(StoredTick tick) {
  // What is left over is carried on if it is only the jitter of a timer.
  running_ = std::clamp(running_ - interval_, -interval_ / 4, interval_ / 4);
  tick.time = now_;
  Add(tick);
}

void TickClock::MakeUpFor(StoredTick tick) {
  running_ -= interval_;
  tick.time = now_ - running_;
  Add(tick);
}

void TickClock::SettleIdle() {
  if (std::exchange(idle_, 0) > 0) add_tick_({.time = last_tick_ = now_});
}

// All the waits since the last tick are joined into one, directly after that tick.
void TickClock::Add(StoredTick tick) {
  tick.time = std::max(tick.time, last_tick_ + 1);
  if (idle_ > 0) add_tick_({.time = std::min(last_tick_ + std::exchange(idle_, 0), tick.time - 1)});
  last_tick_ = tick.time;
  add_tick_(tick);
}

}  // namespace tickscope::internal

#pragma once

#include <string_view>
#include <vector>

#include "analysis/timeline/plot_clock.h"
#include "analysis/timeline/timer_names.h"
#include "model/profile.h"

namespace tickscope::internal {

// A stretch in which the engine stopped the program to collect garbage, parse or compile.
struct Pause {
  Interval span;
  std::string_view cause;   // "gc", "parse" or "compile": whichever took most of it.
  bool is_sampled = false;  // It was found from ticks, and not measured by a timer.
};

struct TimerSpans {
  struct Timer {
    std::string_view name;  // As logged.
    TimerMeaning meaning;
    std::vector<Interval> spans;  // When it was the innermost timer of its thread.
  };
  std::vector<Timer> timers;  // In order of first start.
  std::vector<Pause> pauses;  // In order of time.
};

// Turns a thread's timer events into spans and pauses. An end without a start is ignored. A timer
// that never ends lasts as long as the timer around it, or until `end_ms`.
TimerSpans ReplayTimers(const Profile& profile, const Thread& thread, const PlotClock& clock,
                        double end_ms);

}  // namespace tickscope::internal

#pragma once

#include <string_view>
#include <vector>

#include "analysis/timeline/plot_clock.h"
#include "analysis/timeline/timer_names.h"
#include "model/profile.h"

namespace tickscope::internal {

struct Pause {
  Interval span;
  std::string_view cause;  // "gc", "parse" or "compile": whichever took most of it.
  bool is_sampled = false;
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

// Replays a thread's timer events. An end without a start is ignored, and a timer that is never
// ended lasts as long as the timer around it, or to `end_ms`.
TimerSpans ReplayTimers(const Profile& profile, const Thread& thread, const PlotClock& clock,
                        double end_ms);

}  // namespace tickscope::internal

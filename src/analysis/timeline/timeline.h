#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/time/stalls.h"
#include "analysis/timeline/code_kind.h"
#include "analysis/timeline/timer_spans.h"
#include "view/view.h"

namespace tickscope::internal {

inline constexpr size_t kTimelineFrames = 8;  // How many callers of the running code are shown.
inline constexpr size_t kLabelledPauses = 7;

// One row of the timeline. It shows when a V8 timer ran or, if `is_sampled`, when the ticks were in
// one VM state or were absent.
struct Lane {
  enum class Kind : uint8_t { kWork, kBackground, kSilence };
  std::string_view name;  // The timer's name as logged, or the state's name.
  std::string label;
  Kind kind = Kind::kWork;
  bool is_sampled = false;
  std::vector<Interval> spans;  // Within the range.
  double total_ms = 0;
};

// The kinds of code on the stack during a span: the running code first, then its callers.
struct KindStack {
  Interval span;
  std::array<CodeKind, 1 + kTimelineFrames> kinds;
};

struct DeoptMark {
  double time = 0;
  const Deopt* deopt = nullptr;
};

struct StallMark {
  Interval span;
  Stall stall;
};

// One thread's timeline. Everything in it is clipped to `range`.
struct ThreadTimeline {
  ThreadId thread{};
  Interval range;
  std::vector<Lane> lanes;
  std::vector<KindStack> ticks;
  std::array<double, kCodeKindNames.size()> kind_ms{};  // The time in each kind of running code.
  std::vector<Pause> pauses;                            // Longest first, like the stalls.
  std::vector<StallMark> stalls;
  std::vector<DeoptMark> deopts;

  double ShareOf(double ms) const { return range.length() > 0 ? ms / range.length() : 0; }
};

struct Timeline {
  Interval range;                 // Covers the ranges of all threads.
  bool has_common_clock = false;  // If so, all threads are drawn over the same range.
  std::vector<ThreadTimeline> threads;
};

struct TimelineOptions {
  TimeRange range;  // In PlotClock's corrected time. An open end means the end of the data.
  double distortion_ms = 0;  // See PlotClock.
};

// Needs a view at Detail::kTier. The view's filter applies to the parts that come from samples, but
// not to timers and silences. Threads without times are left out.
Timeline BuildTimeline(const View& view, const TimelineOptions& options);

}  // namespace tickscope::internal

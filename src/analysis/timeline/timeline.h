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

inline constexpr size_t kTimelineFrames = 8;
inline constexpr size_t kLabelledPauses = 7;

// When one timer ran; or, if sampled, when the ticks were in one VM state.
struct Lane {
  enum class Kind : uint8_t { kWork, kBackground, kSilence };
  std::string_view name;  // A timer's as logged, or a state's.
  std::string label;
  Kind kind = Kind::kWork;
  bool is_sampled = false;
  std::vector<Interval> spans;  // Within the range.
  double total_ms = 0;
};

// A tick's kinds: of the running code, then of its innermost callers.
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

// Everything is cut to `range`.
struct ThreadTimeline {
  ThreadId thread{};
  Interval range;
  std::vector<Lane> lanes;
  std::vector<KindStack> ticks;
  std::array<double, kCodeKindNames.size()> kind_ms{};  // Of the running code.
  std::vector<Pause> pauses;                            // Longest first, like the stalls.
  std::vector<StallMark> stalls;
  std::vector<DeoptMark> deopts;

  double ShareOf(double ms) const { return range.length() > 0 ? ms / range.length() : 0; }
};

struct Timeline {
  Interval range;                 // Holds those of all threads.
  bool has_common_clock = false;  // Only then do several threads share one range.
  std::vector<ThreadTimeline> threads;
};

struct TimelineOptions {
  TimeRange range;           // On the corrected clock. An open end is that of the data.
  double distortion_ms = 0;  // See PlotClock.
};

// Needs a view at Detail::kTier, whose filter shapes the sampled parts; timers and silences are
// always whole. Threads without times are left out.
Timeline BuildTimeline(const View& view, const TimelineOptions& options);

}  // namespace tickscope::internal

#include "model/silences.h"

#include <algorithm>
#include <vector>

#include "model/time_range.h"

namespace tickscope::internal {
namespace {

// On a loaded machine, a sampler that is merely late is silent for up to this many intervals.
constexpr Micros kLateIntervals = 20;

bool CouldBeSilenced(const Gap& gap, const Thread& thread) {
  return gap.kind != Gap::Kind::kBlocked && gap.length() > kLateIntervals * thread.interval;
}

// Whether `times` hold a stretch of steady work that is too long to have missed every tick.
bool HoldsSteadyWork(std::span<const Micros> times, Micros interval) {
  for (size_t first = 0, last = 1; last < times.size(); ++last) {
    if (times[last] - times[last - 1] > 3 * interval) first = last;
    if (times[last] - times[first] > kLateIntervals / 2 * interval) return true;
  }
  return false;
}

bool CallsInspector(const Profile& profile, StackId stack) {
  for (; stack != StackTree::kRoot; stack = profile.stacks.parent(stack)) {
    const std::string_view file =
        profile.strings[profile.FunctionOf(profile.stacks.label(stack)).file];
    if (file == "node:inspector" || file == "inspector.js") return true;
  }
  return false;
}

// Gives another kind to the silenced time within some spans. `edges` are their starts and ends, in
// order.
void ChangeSilencedWithin(std::vector<Gap>& gaps, std::span<const Micros> edges, Gap::Kind kind) {
  std::vector<Gap> pieces;
  size_t next = 0;
  for (Gap gap : gaps) {
    if (gap.kind != Gap::Kind::kSilenced) {
      pieces.push_back(gap);
      continue;
    }
    while (gap.start < gap.end) {
      while (next < edges.size() && edges[next] <= gap.start) ++next;
      const Micros end = next < edges.size() ? std::min(gap.end, edges[next]) : gap.end;
      pieces.push_back({std::exchange(gap.start, end), end, next % 2 == 1 ? kind : gap.kind});
    }
  }
  gaps = std::move(pieces);
}

// A timer that came late proves that the loop did not turn meanwhile.
void MarkLateTimers(Thread& thread) {
  std::vector<Micros> edges;
  for (const LoopTurn& turn : thread.loop_turns) {
    if (turn.due && turn.time - *turn.due > kLoopTimerPeriod)
      edges.insert(edges.end(), {*turn.due, turn.time});
  }
  ChangeSilencedWithin(thread.gaps, edges, Gap::Kind::kUnsampled);
}

// The time between two readings, and how long the thread ran in it.
struct Window {
  TimeRange span;
  Micros ran = 0;
};

// The system adds up a running thread's time only every few milliseconds, so windows are longer.
std::vector<Window> WindowsBetween(std::span<const CpuReading> readings) {
  constexpr Micros kShortestWindow = 40'000;
  std::vector<Window> windows;
  for (size_t from = 0, to = 1; to < readings.size(); ++to) {
    if (readings[to].time - readings[from].time < kShortestWindow && to + 1 < readings.size())
      continue;
    windows.push_back(
        {{readings[from].time, readings[to].time}, readings[to].main - readings[from].main});
    from = to;
  }
  return windows;
}

std::span<Gap> GapsTouching(std::vector<Gap>& gaps, TimeRange span) {
  const auto first = std::partition_point(gaps.begin(), gaps.end(),
                                          [&](const Gap& gap) { return gap.end <= span.start; });
  return {first,
          std::partition_point(first, gaps.end(), [&](const Gap& gap) { return gap.start < span.end; })};
}

// How long the thread must have run within the gaps of one kind, because the rest of the window is
// too short for all that it ran.
Micros WorkInGaps(std::span<const Gap> gaps, Gap::Kind kind, const Window& window) {
  Micros room = window.span.end - window.span.start;
  for (const Gap& gap : gaps) {
    if (gap.kind == kind || gap.counts_as_idle()) room -= window.span.Overlap(gap.start, gap.end);
  }
  return std::max<Micros>(0, window.ran - room);
}

void MarkIdleGapsWithWork(Thread& thread, std::span<const Window> windows) {
  for (const Window& window : windows) {
    const std::span<Gap> gaps = GapsTouching(thread.gaps, window.span);
    // A little is the chance of sampling, and the cost of waking up.
    const Micros noise =
        std::max(kLateIntervals / 2 * thread.interval, (window.span.end - window.span.start) / 10);
    if (WorkInGaps(gaps, Gap::Kind::kIdle, window) < noise) continue;
    for (Gap& gap : gaps) {
      if (gap.kind == Gap::Kind::kIdle && CouldBeSilenced(gap, thread))
        gap.kind = Gap::Kind::kSilenced;
    }
  }
}

// The readings do not say when in a window the thread ran, so that is taken to be at its start.
void MakeIdleWhatDidNotRun(Thread& thread, std::span<const Window> windows) {
  const auto is_silenced = [](const Gap& gap) { return gap.kind == Gap::Kind::kSilenced; };
  if (std::none_of(thread.gaps.begin(), thread.gaps.end(), is_silenced)) return;
  std::vector<Micros> edges;  // Pairs of where the work in a window ends, and the window itself.
  for (const Window& window : windows) {
    const std::span<Gap> gaps = GapsTouching(thread.gaps, window.span);
    Micros work = WorkInGaps(gaps, Gap::Kind::kSilenced, window);
    Micros work_end = window.span.start;
    for (const Gap& gap : gaps) {
      if (!is_silenced(gap) || work == 0) continue;
      const Micros taken = std::min(work, window.span.Overlap(gap.start, gap.end));
      work_end = std::max(gap.start, window.span.start) + taken;
      work -= taken;
    }
    edges.insert(edges.end(), {work_end, window.span.end});
  }
  ChangeSilencedWithin(thread.gaps, edges, Gap::Kind::kIdle);
}

}  // namespace

void MarkSilencesWithWork(Thread& thread, std::span<const Micros> times, bool engine_marks_waits) {
  // Where waits are marked, each waking gives a tick. Near a gap's ends that tick may be late.
  const Micros margin = engine_marks_waits ? kLateIntervals * thread.interval : 0;
  for (Gap& gap : thread.gaps) {
    if (!CouldBeSilenced(gap, thread)) continue;
    const auto first = std::lower_bound(times.begin(), times.end(), gap.start + margin);
    const std::span<const Micros> inside(first,
                                         std::upper_bound(first, times.end(), gap.end - margin));
    if (engine_marks_waits ? !inside.empty() : HoldsSteadyWork(inside, thread.interval))
      gap.kind = Gap::Kind::kSilenced;
  }
}

void MarkSilencesAfterInspector(const Profile& profile, Thread& thread) {
  size_t next = 0;  // The first sample after the gap's start.
  for (Gap& gap : thread.gaps) {
    while (next < thread.samples.size() && thread.samples[next].time <= gap.start) ++next;
    if (next > 0 && CouldBeSilenced(gap, thread) &&
        CallsInspector(profile, thread.samples[next - 1].stack)) {
      gap.kind = Gap::Kind::kSilenced;
    }
  }
}

void MarkSilenceBeforeProgram(Thread& thread) {
  constexpr size_t kMostTicksAtExit = 16;
  const std::vector<Sample>& samples = thread.samples;
  const Micros exit_start =
      samples.size() > kMostTicksAtExit ? samples[samples.size() - kMostTicksAtExit - 1].time : thread.start;
  for (Gap& gap : thread.gaps) {
    if (gap.end > exit_start && CouldBeSilenced(gap, thread)) gap.kind = Gap::Kind::kSilenced;
  }
}

void SettleSilences(Thread& thread, std::span<const CpuReading> readings) {
  const std::vector<Window> windows = WindowsBetween(readings);
  MarkIdleGapsWithWork(thread, windows);
  MarkLateTimers(thread);
  MakeIdleWhatDidNotRun(thread, windows);
}

}  // namespace tickscope::internal

#include "model/build/silences.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "model/time_range.h"

namespace tickscope::internal {
namespace {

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
    const std::string_view file = profile.strings[profile.FunctionOf(stack).file];
    if (file == "node:inspector" || file == "inspector.js") return true;
  }
  return false;
}

// Changes the gaps of the kind `from` to the kind `to` where they lie within certain spans, and
// splits those that lie partly within. `edges` are the starts and ends of the spans, in order.
void ChangeGapsWithin(std::vector<Gap>& gaps, std::span<const Micros> edges, Gap::Kind from,
                      Gap::Kind to) {
  std::vector<Gap> pieces;
  size_t next = 0;
  for (Gap gap : gaps) {
    if (gap.kind != from) {
      pieces.push_back(gap);
      continue;
    }
    while (gap.start < gap.end) {
      while (next < edges.size() && edges[next] <= gap.start) ++next;
      const Micros end = next < edges.size() ? std::min(gap.end, edges[next]) : gap.end;
      pieces.push_back({std::exchange(gap.start, end), end, next % 2 == 1 ? to : from});
    }
  }
  gaps = std::move(pieces);
}

// A timer that came late proves that the loop was neither turning nor waiting meanwhile.
void MarkLateTimers(Thread& thread) {
  std::vector<Micros> edges;
  for (const LoopTurn& turn : thread.loop_turns) {
    if (turn.due && turn.time - *turn.due > kLoopTimerPeriod)
      edges.insert(edges.end(), {*turn.due, turn.time});
  }
  for (const Gap::Kind kind : {Gap::Kind::kIdle, Gap::Kind::kSilenced})
    ChangeGapsWithin(thread.gaps, edges, kind, Gap::Kind::kUnsampled);
}

// The time between two readings, and how long the thread ran in it.
struct Window {
  TimeRange span;
  Micros ran = 0;
};

// Each window ends at the first reading at which it has lasted `length`, or the thread has run for
// `work` in it.
std::vector<Window> WindowsBetween(std::span<const CpuReading> readings, Micros length,
                                   Micros work) {
  std::vector<Window> windows;
  for (size_t from = 0, to = 1; to < readings.size(); ++to) {
    if (readings[to].time - readings[from].time < length &&
        readings[to].main - readings[from].main < work && to + 1 < readings.size()) {
      continue;
    }
    windows.push_back(
        {{readings[from].time, readings[to].time}, readings[to].main - readings[from].main});
    from = to;
  }
  return windows;
}

std::span<Gap> GapsTouching(std::vector<Gap>& gaps, TimeRange span) {
  const auto first = std::partition_point(gaps.begin(), gaps.end(),
                                          [&](const Gap& gap) { return gap.end <= span.start; });
  return {first, std::partition_point(first, gaps.end(),
                                      [&](const Gap& gap) { return gap.start < span.end; })};
}

Micros LengthOf(std::span<const Gap> gaps, Gap::Kind kind, TimeRange span) {
  Micros length = 0;
  for (const Gap& gap : gaps) length += gap.kind == kind ? span.Overlap(gap.start, gap.end) : 0;
  return length;
}

// How much longer the thread ran than the window has room for outside its waits.
Micros WorkBeyondRoom(std::span<const Gap> gaps, const Window& window) {
  const Micros waits = LengthOf(gaps, Gap::Kind::kIdle, window.span) +
                       LengthOf(gaps, Gap::Kind::kBlocked, window.span);
  return window.ran - (window.span.end - window.span.start - waits);
}

// Adds to `edges` spans that cover `amount` of the window's gaps of one kind. They take the same
// share of each gap, because the readings do not say when in the window the thread ran.
void AddShareOfEach(std::span<const Gap> gaps, Gap::Kind kind, TimeRange span, Micros amount,
                    std::vector<Micros>& edges) {
  const auto all = static_cast<double>(LengthOf(gaps, kind, span));
  for (const Gap& gap : gaps) {
    if (gap.kind != kind) continue;
    const auto length = static_cast<double>(span.Overlap(gap.start, gap.end));
    const Micros end = std::min(gap.end, span.end);
    const double share = std::clamp(static_cast<double>(amount) / std::max(all, 1.0), 0.0, 1.0);
    edges.insert(edges.end(), {end - std::llround(length * share), end});
  }
}

void MakeIdleWhatDidNotRun(Thread& thread, std::span<const CpuReading> readings) {
  // The system adds up a running thread's time only every few milliseconds.
  constexpr Micros kWindow = 40'000;
  std::vector<Micros> edges;
  for (const Window& window : WindowsBetween(readings, kWindow, kWindow)) {
    const std::span<const Gap> gaps = GapsTouching(thread.gaps, window.span);
    AddShareOfEach(gaps, Gap::Kind::kSilenced, window.span, -WorkBeyondRoom(gaps, window), edges);
  }
  ChangeGapsWithin(thread.gaps, edges, Gap::Kind::kSilenced, Gap::Kind::kIdle);
}

// Finds idle gaps in which the thread really ran. Another profiler causes them, and so does a
// sampler that gets a processor only once the thread sleeps again. A window holds about a hundred
// ticks, so chance alone explains a difference of a tenth.
void MarkWorkInIdleTime(Thread& thread, std::span<const CpuReading> readings) {
  constexpr Micros kLongestWindow = 5'000'000;
  std::vector<Micros> edges;
  for (const Window& window : WindowsBetween(readings, kLongestWindow, 100 * thread.interval)) {
    const std::span<const Gap> gaps = GapsTouching(thread.gaps, window.span);
    const Micros missed = WorkBeyondRoom(gaps, window);
    if (missed > std::max(window.ran / 5, kLateIntervals / 2 * thread.interval))
      AddShareOfEach(gaps, Gap::Kind::kIdle, window.span, missed, edges);
  }
  ChangeGapsWithin(thread.gaps, edges, Gap::Kind::kIdle, Gap::Kind::kSilenced);
}

}  // namespace

void MarkSilencesWithWork(Thread& thread, std::span<const Micros> times, bool engine_marks_waits) {
  // If the engine marks its waits, the thread gets a tick each time that it wakes. That tick may be
  // late, so work near either end of a gap proves nothing.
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
  const Micros exit_start = samples.size() > kMostTicksAtExit
                                ? samples[samples.size() - kMostTicksAtExit - 1].time
                                : thread.start;
  for (Gap& gap : thread.gaps) {
    if (gap.end > exit_start && CouldBeSilenced(gap, thread)) gap.kind = Gap::Kind::kSilenced;
  }
}

void SettleSilences(Thread& thread, std::span<const CpuReading> readings) {
  MarkLateTimers(thread);
  MakeIdleWhatDidNotRun(thread, readings);
  MarkWorkInIdleTime(thread, readings);
}

}  // namespace tickscope::internal

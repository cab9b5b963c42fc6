#include "model/build/crop.h"

#include <algorithm>

namespace tickscope::internal {
namespace {

void CropEvents(Thread& thread, TimeRange window) {
  std::vector<size_t> kept_before = {0};
  for (const Sample& sample : thread.samples)
    kept_before.push_back(kept_before.back() + (window.Contains(sample.time) ? 1 : 0));
  std::erase_if(thread.events, [&](const Event& event) {
    return event.kind != Event::Kind::kRuntimeTimer && !window.Contains(event.time);
  });
  for (Event& event : thread.events)
    event.samples_before = kept_before[std::min(event.samples_before, thread.samples.size())];
  std::erase_if(thread.deopts, [&](const Deopt& deopt) { return !window.Contains(deopt.time); });
  std::erase_if(thread.ic_misses,
                [&](const IcMiss& miss) { return miss.time && !window.Contains(*miss.time); });
}

// A stall that crosses an edge of the window gets a turn there, so that its part is still found.
void CropLoopTurns(Thread& thread) {
  std::vector<LoopTurn>& turns = thread.loop_turns;
  if (turns.empty()) return;
  const bool has_earlier = turns.front().time < thread.start;
  const bool has_later = turns.back().time > thread.end;
  std::erase_if(turns, [&](const LoopTurn& turn) {
    return turn.time < thread.start || turn.time > thread.end;
  });
  for (LoopTurn& turn : turns) {
    if (turn.due) turn.due = std::max(*turn.due, thread.start);
  }
  if (has_earlier) turns.insert(turns.begin(), {thread.start});
  if (has_later) turns.push_back({thread.end});
}

// A request belongs to the window in which it ends.
void CropRequests(RequestLog& log, TimeRange window) {
  std::erase_if(log.requests, [&](const Request& row) { return !window.Contains(row.end); });
  std::erase_if(log.traces,
                [&](const WaitTrace& trace) { return !window.Contains(trace.request.end); });
}

}  // namespace

void CropThread(Thread& thread, TimeRange window) {
  CropEvents(thread, window);
  if (thread.request_log) CropRequests(*thread.request_log, window);
  std::erase_if(thread.samples,
                [&](const Sample& sample) { return !window.Contains(sample.time); });
  const Micros length = window.Overlap(thread.start, thread.end);
  thread.start = std::clamp(thread.start, window.start, window.end);
  thread.end = thread.start + length;
  std::erase_if(thread.gaps,
                [&](const Gap& gap) { return window.Overlap(gap.start, gap.end) == 0; });
  Micros filled = 0;
  for (Gap& gap : thread.gaps) {
    gap = {std::max(gap.start, window.start), std::min(gap.end, window.end), gap.kind};
    filled += gap.length();
  }
  // A tick at an edge stands for time on both sides of it, so the length follows from the parts.
  for (const Sample& sample : thread.samples) filled += IsAsleep(sample.state) ? 0 : sample.amount;
  thread.end = thread.start + filled;
  CropLoopTurns(thread);
}

}  // namespace tickscope::internal

#include "analysis/time/loop_delay.h"

#include <algorithm>
#include <vector>

#include "base/lists.h"

namespace tickscope::internal {
namespace {

// A delay, and how many firings of the repeating timer it stands for.
struct Lateness {
  Micros delay = 0;
  double firings = 0;
};

double FiringsIn(Micros time) { return static_cast<double>(time) / kLoopTimerPeriod; }

// Lists the delays of a thread's repeating timer after start-up. The recorder's real timer runs
// only while the loop is active. For the rest of the time, the delays are estimated: a busy run
// delays the timer by its length, and between runs there is no delay.
std::vector<Lateness> ListLateness(const Thread& thread, std::span<const BusyRun> runs,
                                   TimeRange range) {
  Micros serving_from = thread.start;
  for (const BusyRun& run : runs) {
    if (run.is_startup) serving_from = run.end;
  }
  range.start = std::max(range.start, serving_from + 1);
  Micros quiet = range.Overlap(thread.start, thread.end);

  std::vector<Lateness> list;
  for (const LoopTurn& turn : thread.loop_turns) {
    if (!turn.due || range.Overlap(*turn.due - kLoopTimerPeriod, turn.time) == 0) continue;
    list.push_back({range.Overlap(*turn.due, turn.time), 1});
    quiet -= range.Overlap(*turn.due - kLoopTimerPeriod, turn.time);
  }
  auto turn = thread.loop_turns.begin();
  for (const BusyRun& run : runs) {
    while (turn != thread.loop_turns.end() && turn->time < run.end) ++turn;
    const Micros length = range.Overlap(run.start, run.end);
    if (length == 0 || (turn != thread.loop_turns.end() && turn->due)) continue;
    // Ticks give a run's start only to within one interval, which may have been spent waiting.
    list.push_back(
        {std::max<Micros>(0, length - thread.interval), std::min(1.0, FiringsIn(length))});
    quiet -= length;
  }
  if (quiet > 0) list.push_back({0, FiringsIn(quiet)});
  return list;
}

LoopDelay WorstDelays(std::vector<Lateness> list) {
  RankBy(list, &Lateness::delay);
  double all = 0;
  for (const Lateness& entry : list) all += entry.firings;
  double later = 0;
  for (const Lateness& entry : list) {
    later += entry.firings;
    if (later > all / 100) return {.p99 = entry.delay, .max = list.front().delay};
  }
  return {};
}

}  // namespace

bool HasLoopTurns(const View& view) {
  return view.AnyThread([](const Thread& thread) { return !thread.loop_turns.empty(); });
}

std::optional<LoopDelay> MeasureLoopDelay(const View& view, std::span<const BusyRun> runs) {
  const bool has_main = view.AnyThread([](const Thread& thread) { return thread.is_main(); });
  std::optional<LoopDelay> worst;
  for (const ViewThread& thread : view.threads) {
    if ((has_main && !thread.row->is_main()) || thread.row->loop_turns.empty() ||
        thread.time.wall == 0)
      continue;
    const auto first = std::partition_point(
        runs.begin(), runs.end(), [&](const BusyRun& run) { return run.thread < thread.id; });
    const auto end = std::find_if(first, runs.end(),
                                  [&](const BusyRun& run) { return run.thread != thread.id; });
    const LoopDelay delay = WorstDelays(ListLateness(
        *thread.row, runs.subspan(first - runs.begin(), end - first), view.filter.range));
    const LoopDelay known = worst.value_or(LoopDelay());
    worst = {std::max(known.p99, delay.p99), std::max(known.max, delay.max)};
  }
  return worst;
}

}  // namespace tickscope::internal

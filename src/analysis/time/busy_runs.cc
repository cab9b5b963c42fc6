#include "analysis/time/busy_runs.h"

#include <algorithm>

#include "analysis/time/tick_runs.h"

namespace tickscope::internal {
namespace {

// Removes runs that are really work cut into short slices by setImmediate(). A turn between two
// slices takes a few hundredths of a sampling interval, so for each one that a tick lands on,
// dozens go unseen. If a callback is seen to resume straight after a turn twice in a row, its runs
// are therefore taken to be full of unseen turns.
void DropSlicedWork(std::vector<BusyRun>& runs, Micros interval) {
  constexpr size_t kRunsThatProveSlices = 3;
  constexpr Micros kLongestTurnIntervals = 5;
  std::vector<bool> is_sliced(runs.size());
  std::vector<size_t> chain;
  for (size_t i = 0; i < runs.size(); ++i) {
    if (runs[i].slice == kNo<FunctionId>) continue;
    if (!chain.empty() &&
        (runs[chain.back()].slice != runs[i].slice ||
         runs[i].start - runs[chain.back()].end > kLongestTurnIntervals * interval)) {
      chain.clear();
    }
    // A tick between two promise jobs can look like a turn, so require a sign of immediates.
    if (!runs[i].has_immediates) chain.clear();
    chain.push_back(i);
    if (chain.size() < kRunsThatProveSlices) continue;
    for (size_t member : std::span(chain).last(kRunsThatProveSlices)) is_sliced[member] = true;
  }
  size_t kept = 0;
  for (size_t i = 0; i < runs.size(); ++i) {
    if (!is_sliced[i]) runs[kept++] = runs[i];
  }
  runs.resize(kept);
}

bool IsInStartup(std::span<const BusyRun> tick_runs, Micros time) {
  const auto run = std::partition_point(tick_runs.begin(), tick_runs.end(),
                                        [&](const BusyRun& other) { return other.end < time; });
  return run != tick_runs.end() && run->start <= time && run->is_startup;
}

// Adds the runs between the first recorded turn and the last. Each is the time between two turns,
// without the gaps in which the loop waited or may have waited.
void AddRunsBetweenTurns(const Thread& thread, ThreadId id, std::span<const BusyRun> tick_runs,
                         std::vector<BusyRun>& runs) {
  Micros start = thread.loop_turns.front().time;
  const auto end_run = [&](Micros end) {
    if (end > start)
      runs.push_back({id, start, start + 1, end, IsInStartup(tick_runs, (start + end) / 2)});
  };
  auto gap = thread.gaps.begin();
  for (const LoopTurn& turn : thread.loop_turns) {
    for (; gap != thread.gaps.end() && gap->start < turn.time; ++gap) {
      if (gap->kind != Gap::Kind::kIdle && gap->kind != Gap::Kind::kSilenced) continue;
      end_run(gap->start);
      start = std::max(start, gap->end);
    }
    end_run(turn.time);
    start = std::max(start, turn.time);
  }
}

// Returns the runs of a thread whose loop turns were recorded. Before the first turn and after the
// last, the runs found from ticks are still used: the program may have ended, or been stopped, in
// the middle of a stall.
std::vector<BusyRun> RunsOfWatchedLoop(const Thread& thread, ThreadId id,
                                       std::span<const BusyRun> tick_runs) {
  const Micros first_turn = thread.loop_turns.front().time;
  const Micros last_turn = thread.loop_turns.back().time;
  std::vector<BusyRun> runs;
  const auto add_part = [&](BusyRun run, Micros from, Micros to) {
    run.start = std::max(run.start, from);
    run.first_tick = std::max(run.first_tick, from);
    run.end = std::min(run.end, to);
    // The recorder would have seen the turns.
    run.slice = kNo<FunctionId>;
    run.is_mostly_bridged = false;
    if (run.end > run.start) runs.push_back(run);
  };
  for (const BusyRun& run : tick_runs) add_part(run, thread.start, first_turn);
  AddRunsBetweenTurns(thread, id, tick_runs, runs);
  for (const BusyRun& run : tick_runs) add_part(run, last_turn + 1, thread.end);
  return runs;
}

}  // namespace

std::vector<BusyRun> FindBusyRuns(const View& view, Micros min_duration) {
  if (!view.AnyThread([](const Thread& thread) { return thread.has_times; })) return {};
  const StackEntries entries(*view.profile);
  std::vector<BusyRun> found;
  for (const ViewThread& selected : view.threads) {
    const Thread& thread = *selected.row;
    if (!thread.has_times || !RunsScripts(thread.role)) continue;
    std::vector<BusyRun> runs = CutTicksIntoRuns(*view.profile, entries, selected.id);
    if (thread.loop_turns.empty()) {
      DropSlicedWork(runs, thread.interval);
    } else {
      runs = RunsOfWatchedLoop(thread, selected.id, runs);
    }
    std::copy_if(runs.begin(), runs.end(), std::back_inserter(found),
                 [&](const BusyRun& run) { return run.end - run.start >= min_duration; });
  }
  return found;
}

}  // namespace tickscope::internal

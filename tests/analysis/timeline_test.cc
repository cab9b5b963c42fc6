#include "analysis/timeline/timeline.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "support/log_text.h"
#include "support/timed_log.h"
#include "view/build_view.h"

namespace tickscope::internal {
namespace {

// "lane ms, ... | pause at start". A ~ marks what is sampled.
std::string TimelineOf(const TimedLog& log, const TimelineOptions& options = {}) {
  Loaded loaded = LoadText(log.text());
  const View view = BuildView(loaded.profile, {}, Detail::kTier, loaded.notes);
  const Timeline timeline = BuildTimeline(view, options);
  std::string text;
  for (const Lane& lane : timeline.threads.at(0).lanes)
    text += fmt::format("{}{} {:.1f}, ", lane.is_sampled ? "~" : "", lane.name, lane.total_ms);
  for (const Pause& pause : timeline.threads[0].pauses)
    text += fmt::format("| {}{} {:.1f} at {:.1f} ", pause.is_sampled ? "~" : "", pause.cause,
                        pause.span.length(), pause.span.start);
  return text;
}

TEST(Timeline, TimeBelongsToTheInnermostTimerOfItsThread) {
  TimedLog log;
  log.StartTimer("V8.Execute")
      .Run("a", 2)
      .StartTimer("V8.RecompileConcurrent")
      .StartTimer("Mine")
      .Run("a", 3)
      .EndTimer("Mine");
  log.Run("a", 1).EndTimer("V8.Execute").Run("a", 4).EndTimer("V8.RecompileConcurrent");
  EXPECT_EQ(TimelineOf(log), "V8.Execute 3.0, Mine 3.0, V8.RecompileConcurrent 8.0, ");
}

TEST(Timeline, PausesThatTouchAreOne) {
  TimedLog log;
  log.StartTimer("V8.ParseMicroSeconds")
      .Run("a", 3)
      .EndTimer("V8.ParseMicroSeconds")
      .StartTimer("V8.CompileCode")
      .Run("a", 1)
      .EndTimer("V8.CompileCode");
  log.Run("a", 1).StartTimer("V8.GCScavenger").Run("", 5, TimedLog::kGc).EndTimer("V8.GCScavenger");
  EXPECT_EQ(TimelineOf(log),
            "V8.ParseMicroSeconds 3.0, V8.CompileCode 1.0, V8.GCScavenger 5.0, | gc 5.0 at 5.0 | "
            "parse 4.0 at 0.0 ");
}

TEST(Timeline, WithoutTimersTheTicksGiveLanesAndPauses) {
  EXPECT_EQ(TimelineOf(TimedLog()
                           .Run("a", 5)
                           .Run("", 3, TimedLog::kGc)
                           .Wait(20)
                           .Run("a", 2)
                           .Silence(9)
                           .Run("a", 1)),
            "~js 8.0, ~gc 3.0, ~idle 20.0, ~unsampled 9.0, | ~gc 3.0 at 5.0 ");
}

TEST(Timeline, CollectionsThatNoTimerSawAreSampled) {
  TimedLog log;
  log.Run("", 2, TimedLog::kGc)
      .Run("a", 1)
      .StartTimer("V8.GCCompactor")
      .Run("", 4, TimedLog::kGc)
      .EndTimer("V8.GCCompactor");
  EXPECT_EQ(TimelineOf(log), "V8.GCCompactor 4.0, ~gc 6.0, | gc 4.0 at 3.0 | ~gc 2.0 at 0.0 ");
}

TEST(Timeline, SurvivesTimersThatDoNotPair) {
  TimedLog log;
  log.EndTimer("A")
      .StartTimer("A")
      .Run("a", 1)
      .StartTimer("B")
      .Run("a", 2)
      .EndTimer("A")
      .Run("a", 4)
      .EndTimer("B")
      .StartTimer("C")
      .Run("a", 8);
  EXPECT_EQ(TimelineOf(log), "A 1.0, B 2.0, C 8.0, ");
}

TEST(Timeline, NestsTheWholeSpansOfV8_3_15) {
  EXPECT_EQ(TimelineOf(TimedLog()
                           .Run("a", 10)
                           .Add("timer-event,V8.External,2000,3000")
                           .Add("timer-event,V8.Execute,1000,9000")),
            "V8.Execute 6.0, V8.External 3.0, ");
}

TEST(Timeline, DistortionAddsUpAndTheRangeIsOnTheCorrectedClock) {
  TimedLog log;
  log.Run("a", 10).StartTimer("V8.GCScavenger").Run("a", 9).EndTimer("V8.GCScavenger");
  EXPECT_EQ(TimelineOf(log, {.distortion_ms = 0.1}), "V8.GCScavenger 8.0, | gc 8.0 at 8.9 ");
  EXPECT_EQ(TimelineOf(log, {{0, 10'000}, 0.1}), "V8.GCScavenger 1.1, | gc 1.1 at 8.9 ");
}

TEST(Timeline, ThreadsShareARangeOnlyOnACommonClock) {
  Loaded loaded = LoadText(TimedLog().Run("a", 10).text() + TimedLog().Run("a", 30).text());
  const auto first_end = [&] {
    return BuildTimeline(BuildView(loaded.profile, {}, Detail::kTier, loaded.notes), {})
        .threads.at(0)
        .range.end;
  };
  EXPECT_EQ(first_end(), 10);
  for (Thread& thread : loaded.profile.threads) thread.has_common_clock = true;
  EXPECT_EQ(first_end(), 30);
}

}  // namespace
}  // namespace tickscope::internal

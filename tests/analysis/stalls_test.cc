#include "analysis/time/stalls.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "support/log_text.h"
#include "support/timed_log.h"
#include "view/build_view.h"

namespace tickscope::internal {
namespace {

// "start+length name", longest first.
std::string StallsOf(const TimedLog& log, const Filter& filter = {}) {
  Loaded loaded = LoadText(log.text());
  const View view = BuildView(loaded.profile, filter, Detail::kFunction, loaded.notes);
  std::string text;
  for (const Stall& stall : FindStalls(view)) {
    text += fmt::format("{}{}+{} {}{}", text.empty() ? "" : ", ", stall.start / 1000,
                        stall.duration / 1000, view.functions[stall.function].name,
                        stall.is_startup      ? " (start-up)"
                        : stall.may_be_sliced ? " (maybe sliced)"
                                              : "");
  }
  return text;
}

const std::string kUnderMain = " node:internal/main/run_main_module:1:1;";
const std::string kUnderTimer =
    "processTimers node:internal/timers:9:1;listOnTimeout node:internal/timers:20:1;";
const std::string kUnderParser = "parserOnHeadersComplete node:_http_common:9:1;";
const std::string kUnderHttp = kUnderParser + "emit node:events:9:1;";
const std::string kUnderTicks = "processTicksAndRejections node:internal/process/task_queues:9:1;";

TEST(Stalls, EndAtIdleTimeAndComeLongestFirst) {
  EXPECT_EQ(StallsOf(TimedLog().Run("m;a", 60).Wait(10).Run("m;a", 49).Wait(1).Run("m;b", 30).Run(
                "m;c", 50)),
            "120+80 c, 0+60 a");
}

TEST(Stalls, AreMeasuredOnTheClock) {
  EXPECT_EQ(StallsOf(TimedLog().Run("a", 10).Silence(100).Run("a", 10)), "0+120 a");
}

TEST(Stalls, ABusyServerIsNotOneStall) {
  for (int sign = 0; sign < 4; ++sign) {
    TimedLog log;
    for (int request = 0; request < 40; ++request) {
      log.Run(kUnderHttp + (request == 20 ? "handle;block" : "handle;quick"),
              request == 20 ? 200 : 9);
      if (sign == 0) log.Run("", 1, TimedLog::kExternal);
      if (sign == 1) log.Run("onRead node:net:9:1;push node:stream:9:1", 1);
      if (sign == 2) log.Run(kUnderParser + "IncomingMessage node:_http_incoming:9:1", 1);
      if (sign == 3) log.Run(kUnderHttp + "handle;end node:_http_outgoing:9:1", 1);
    }
    EXPECT_EQ(StallsOf(log), sign >= 2 ? "200+201 block" : "200+200 block") << sign;
  }
}

TEST(Stalls, TimersTellCallsApartThatTicksCannot) {
  TimedLog log;
  for (int i = 0; i < 10; ++i)
    log.Silence(0.1).StartTimer("V8.Execute").Run(kUnderHttp + "handle", 10).EndTimer("V8.Execute");
  EXPECT_EQ(StallsOf(log), "");
}

TEST(Stalls, TicksWithoutAWholeStackEndNothing) {
  TimedLog log;
  log.Run(kUnderTimer + "f;g", 20).Run("", 5, TimedLog::kGc).Run("", 1).Run("g", 1).Run("lone", 1);
  log.Run(kUnderTimer + "f;g", 20)
      .Run(kUnderTimer + "from node:buffer:9:1", 1)
      .Run(kUnderTimer + "f;g", 21);
  EXPECT_EQ(StallsOf(log), "0+70 g");
}

TEST(Stalls, ATruncatedStackEndsNothing) {
  std::string deep = "x";
  for (int i = 0; i < 255; ++i) deep += ";r";
  EXPECT_EQ(
      StallsOf(TimedLog().Run(kUnderTimer + "f", 20).Run(deep, 50).Run(kUnderTimer + "f", 20)),
      "0+90 r");
}

TEST(Stalls, JobsContinueTheCallbackThatQueuedThem) {
  TimedLog log;
  log.Run(kUnderMain + "load", 2)
      .Wait(8)
      .Run(kUnderHttp + "handle", 40)
      .Run(kUnderTicks + "next", 30)
      .Run("resumed;work", 30);
  EXPECT_EQ(StallsOf(log.Run(kUnderTimer + "later", 10)), "10+100 handle (maybe sliced)");
}

TEST(Stalls, OnNode26ALateSamplerDoesNotCutAStall) {
  TimedLog log(TimedLog::kNode26);
  log.Run(kUnderTimer + "f", 20)
      .Silence(3)
      .Run(kUnderTimer + "f", 80)
      .Silence(20)
      .Run(kUnderTimer + "f", 100);
  EXPECT_EQ(StallsOf(log), "0+223 f");
}

TEST(Stalls, OnNode26ARepeatingTimerIsNotOneStall) {
  TimedLog log(TimedLog::kNode26);
  for (int i = 0; i < 20; ++i) log.Run(kUnderTimer + "frame", 10).Silence(7);
  EXPECT_EQ(StallsOf(log.Run(kUnderTimer + "a", 100).Silence(3).Run(kUnderTimer + "b", 60)),
            "340+100 a, 443+60 b");
}

TEST(Stalls, OnNode26DelaysAtStartUpShowHowLoadedTheMachineIs) {
  TimedLog log(TimedLog::kNode26);
  log.Run(kUnderMain + "load", 5).Silence(15).Run(kUnderMain + "load", 5).Silence(100);
  for (int i = 0; i < 5; ++i) log.Run(kUnderTimer + "f", 5).Silence(20);
  EXPECT_EQ(StallsOf(log), "125+105 f (maybe sliced)");
}

TEST(Stalls, StartUpIsMarked) {
  TimedLog log;
  log.Run("", 20, TimedLog::kExternal)
      .Run(kUnderMain + "load", 40)
      .Wait(10)
      .Run("run node:internal/modules/esm/module_job:9:1; /app/m.mjs:1:1;setUp", 70);
  log.Wait(10)
      .Run(kUnderTimer + "f", 80)
      .Wait(10)
      .Run("run node:internal/modules/esm/module_job:9:1; /app/n.mjs:1:1;lazy", 50);
  EXPECT_EQ(StallsOf(log), "150+80 f, 70+70 setUp (start-up), 0+60 load (start-up), 240+50 lazy");
}

TEST(Stalls, FiltersChooseStallsButMoveNeitherTheirEndsNorTheBlame) {
  TimedLog log;
  log.Run("m;a", 50).Run("m;b", 10).Wait(10).Run("m;a", 70);
  EXPECT_EQ(StallsOf(log, {.focus = {"^b$"}}), "0+60 a");
  EXPECT_EQ(StallsOf(log, {.ignore = {"^a$"}}), "0+60 a");
  EXPECT_EQ(StallsOf(log, {.hide = {"^a$"}}), "70+70 m, 0+60 m");
  EXPECT_EQ(StallsOf(log, {.range = {30'000, 130'000}}), "70+60 a");
}

TEST(Stalls, AStateFilterDoesNotMoveTheBlame) {
  TimedLog log;
  log.Run("m;a", 90).Run("m;b", 1).Run("", 9, TimedLog::kGc).Wait(10).Run("m;c", 60);
  EXPECT_EQ(StallsOf(log, {.states = 1U << static_cast<unsigned>(VmState::kGc)}), "0+100 a");
}

TEST(Stalls, AtomicsWaitBlocksTheLoop) {
  EXPECT_EQ(
      StallsOf(TimedLog().Run("m;a", 10).Run("m;nap", 200, TimedLog::kAtomicsWait).Run("m;a", 10)),
      "0+220 nap");
}

TEST(Stalls, AFewTicksExplainNoLongStall) {
  EXPECT_EQ(StallsOf(TimedLog().Run("a", 2).Silence(500).Run("a", 2)), "0+504 (unsampled)");
}

TEST(Stalls, ImmediatesThatAreSeenToComeStraightBackAreSlices) {
  const std::string slice = "processImmediate node:internal/timers:40:1;slice";
  TimedLog log;
  log.Run(slice, 200).Run("", 1, TimedLog::kExternal).Run(slice, 100);
  EXPECT_EQ(StallsOf(log), "0+200 slice (maybe sliced), 201+100 slice (maybe sliced)");
  EXPECT_EQ(StallsOf(log.Run("", 1, TimedLog::kExternal).Run(slice, 100)), "");
}

TEST(Stalls, JobsMayBeSlicesButAreNotDroppedWithoutAnImmediateBetween) {
  const auto three_runs = [](const std::string& between, int state) {
    TimedLog log;
    log.Run(kUnderMain + "load", 2).Wait(8);
    for (int i = 0; i < 3; ++i) log.Run(between, 1, state).Run("job;work", 60 + i);
    return StallsOf(log);
  };
  EXPECT_EQ(three_runs("", TimedLog::kExternal),
            "134+62 work (maybe sliced), 72+61 work (maybe sliced), 11+60 work (maybe sliced)");
  EXPECT_EQ(three_runs("processImmediate node:internal/timers:40:1;Immediate node:timers:9:1",
                       TimedLog::kJs),
            "");
}

TEST(Stalls, AModuleThatGoesOnAfterAnAwaitIsNotStartingUp) {
  TimedLog log;
  log.Run(kUnderMain + "load", 2).Wait(300).Run(" /app/m.mjs:1:1;handleJob", 200);
  EXPECT_EQ(StallsOf(log), "302+200 handleJob (maybe sliced)");
}

TEST(Stalls, StartUpGoesOnThroughTheIdleTicksOfANewIsolate) {
  TimedLog log(TimedLog::kNode26);
  log.Run("", 1, TimedLog::kIdle).Run("", 30, TimedLog::kExternal).Run(kUnderMain + "load", 40);
  EXPECT_EQ(StallsOf(log), "0+71 load (start-up)");
}

TEST(Stalls, KnowTheirShareOfGarbageCollection) {
  Loaded loaded = LoadText(TimedLog().Run("m;a", 45).Run("", 15, TimedLog::kGc).text());
  const std::vector<Stall> stalls =
      FindStalls(BuildView(loaded.profile, {}, Detail::kFunction, loaded.notes));
  ASSERT_EQ(stalls.size(), 1U);
  EXPECT_EQ(stalls[0].gc.amount, 15'000);
  EXPECT_EQ(stalls[0].own.amount, 60'000);
}

}  // namespace
}  // namespace tickscope::internal

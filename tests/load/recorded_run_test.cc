// What the recorder saw beside the ticks: loop turns, processor time and the run's end.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "analysis/time/cpu_use.h"
#include "analysis/time/loop_delay.h"
#include "analysis/time/stalls.h"
#include "support/made_up_run.h"

namespace tickscope::internal {
namespace {

const std::string kInImmediate = "processImmediate node:internal/timers:40:1;";

std::string RunStalls(const View& view) {
  std::string text;
  for (const Stall& stall : FindStalls(view)) {
    text += fmt::format("{}+{} {}{};", stall.start / 1000, stall.duration / 1000,
                        view.functions[stall.function].name, stall.may_be_sliced ? "?" : "");
  }
  return text;
}

std::optional<LoopDelay> RunDelay(const View& view) {
  return MeasureLoopDelay(view, FindBusyRuns(view, 0));
}

std::string RunBudget(const View& view) {
  return fmt::format("{}: {} busy, {} idle, {} unsampled", view.time.wall / 1000,
                     view.total.amount / 1000, view.time.idle / 1000, view.time.unsampled / 1000);
}

TEST(RecordedTurns, CutSlicedWorkThatTicksShowAsOneRun) {
  MadeUpRun run(TimedLog().Run(kInImmediate + "slice", 300).Run(kInImmediate + "long", 200));
  for (int ms = 0; ms < 300; ms += 12) run.Turn(ms).TimerTurn(ms + 12);
  run.Turn(300).TimerTurn(500);
  EXPECT_EQ(RunStalls(run.Read()), "300+200 long;");
}

TEST(RecordedTurns, KeepWholeABlockThatTicksWouldCut) {
  MadeUpRun run(TimedLog().Run("job;a", 90).Run("", 1, TimedLog::kExternal).Run("other;b", 59));
  EXPECT_EQ(RunStalls(run.Turn(0).TimerTurn(150).Read()), "0+150 a;");
}

TEST(RecordedTurns, LeaveOutTheWaitBeforeABlock) {
  MadeUpRun run(TimedLog().Run("a", 10).Wait(1000).Run("handle", 100).Wait(10));
  EXPECT_EQ(RunStalls(run.Turn(0).TimerTurn(10).Turn(1110).Read()), "1010+100 handle;");
}

TEST(RecordedTurns, EndBeforeAStallThatWasNeverOver) {
  MadeUpRun run(TimedLog().Wait(20).Run(kInImmediate + "hang", 900));
  const View view = run.Turn(0).TimerTurn(10).Read();
  EXPECT_EQ(RunStalls(view), "20+900 hang;");
  EXPECT_EQ(RunDelay(view).value().max, 899'000);
}

TEST(RecordedTurns, GiveTheDelayThatARepeatingTimerWouldHaveMet) {
  // Three blocks among 1,000 firings are the maximum but not the 99th percentile; twenty are both.
  for (const int blocks : {3, 20}) {
    const int wait_ms = 10'000 / blocks;
    TimedLog log;
    for (int i = 0; i < blocks; ++i) log.Wait(wait_ms).Run("block", 80);
    MadeUpRun run(log);
    run.Turn(0);
    for (int i = 1; i <= blocks; ++i) run.Turn(i * (wait_ms + 80));
    const LoopDelay delay = RunDelay(run.Read()).value();
    EXPECT_EQ(delay.max, 79'000);
    EXPECT_EQ(delay.p99, blocks == 3 ? 0 : 79'000);
    EXPECT_FALSE(RunDelay(run.Read({.range = {90'000'000, 99'000'000}})));
    EXPECT_EQ(RunDelay(run.Read({.range = {0, 400'000}})).value().max, 0);
  }
  EXPECT_FALSE(RunDelay(MadeUpRun(TimedLog().Run("a", 100)).Read()));
}

TEST(RecordedCpu, IsSummedAndCutToARange) {
  MadeUpRun run(TimedLog().Wait(2000));
  EXPECT_FALSE(MeasureCpuUse(run.Read()));
  run.Reading({.time = 1'000'000, .total = 100'000, .sampler = 40'000});
  run.Reading({.time = 2'000'000, .total = 2'100'000, .pool = 1'900'000, .sampler = 80'000});
  run.end = {.cpu_us = 2'500'000};  // With a child that was no JavaScript.
  const CpuUse whole = MeasureCpuUse(run.Read()).value();
  EXPECT_EQ(whole.total, 2'500'000);
  EXPECT_EQ(whole.pool, 1'900'000);
  EXPECT_TRUE(whole.is_mostly_pool());
  EXPECT_FALSE(MeasureCpuUse(run.Read({.range = {0, 1'000'000}})).value().is_mostly_pool());
  EXPECT_EQ(MeasureCpuUse(run.Read({.range = {1'250'000, 1'750'000}})).value().pool, 950'000);
  run.process.engine = "deno";
  EXPECT_FALSE(MeasureCpuUse(run.Read()).value().pool);
}

TEST(RecordedCpu, ShowsThatAKilledServerWasWaitingToTheEnd) {
  MadeUpRun run(TimedLog().Run("a", 100));
  run.Reading({.time = 100'000, .main = 100'000}).Reading({.time = 5'000'000, .main = 101'000});
  EXPECT_EQ(RunBudget(run.Read()), "5000: 100 busy, 4900 idle, 0 unsampled");
  run.end = {.write_error = "No space left on device"};
  EXPECT_EQ(RunBudget(run.Read()), "5000: 100 busy, 0 idle, 4900 unsampled");
  EXPECT_NE(run.notes().Find("disk-full"), nullptr);
  EXPECT_EQ(run.notes().all().size(), 1U);
}

TEST(RecordedCpu, TellsWorkFromWaitingInASilence) {
  MadeUpRun run(TimedLog().Run("a", 100).Wait(900));
  for (Micros time = 100'000; time <= 1'000'000; time += 100'000)
    run.Reading({.time = time, .main = 100'000 + (time - 100'000) / 10 * 3});
  EXPECT_EQ(RunBudget(run.Read()), "1000: 100 busy, 630 idle, 270 unsampled");
  EXPECT_NE(run.notes().Find("silenced"), nullptr);
  EXPECT_EQ(RunStalls(run.Read()), "0+100 a;");
}

TEST(RecordedCpu, MarksShortRequestsThatAStarvedSamplerMissed) {
  TimedLog log;
  for (int request = 0; request < 400; ++request) log.Wait(5);
  MadeUpRun run(log);
  run.Reading({.time = 1'000'000, .main = 150'000}).Reading({.time = 2'000'000, .main = 155'000});
  EXPECT_EQ(RunBudget(run.Read()), "2000: 0 busy, 1850 idle, 150 unsampled");
}

TEST(RecordedRunProperties, AThreadsPartsAddUpWhateverTheRecorderSaw) {
  for (uint32_t seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
    TimedLog log;
    for (int i = 0; i < 10; ++i)
      log.Run("a", 1 + below(40)).Silence(below(40)).Wait(1 + below(300));
    MadeUpRun run(log);
    for (int ms = 0; ms < 2500; ms += 150 + below(200)) run.Turn(ms).TimerTurn(ms + below(150));
    for (Micros time = 0, ran = 0; time < 2'500'000;)
      run.Reading({.time = time += 1 + below(200'000), .main = ran += below(120'000)});
    const View view = run.Read();
    ASSERT_EQ(view.total.amount + view.time.idle + view.time.unsampled, view.time.wall) << seed;
    for (const Stall& stall : FindStalls(view)) ASSERT_LE(stall.silent, stall.duration) << seed;
  }
}

}  // namespace
}  // namespace tickscope::internal

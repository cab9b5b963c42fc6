#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <random>

#include "load/load.h"
#include "os/files/real_files.h"
#include "present/words/overview.h"
#include "support/log_text.h"
#include "support/scratch_folder.h"
#include "support/timed_log.h"
#include "symbols/symbol_source.h"
#include "view/build_view.h"

namespace tickscope::internal {
namespace {

std::string BudgetOf(const std::string& text, const Filter& filter = {},
                     const ImportOptions& options = {}) {
  Loaded loaded = LoadText(text, options);
  const View view = BuildView(loaded.profile, filter, Detail::kFunction, loaded.notes);
  return fmt::format("{} busy, {} idle, {} unsampled, {} logging", view.total.amount / 1000,
                     view.time.idle / 1000, view.time.unsampled / 1000, view.time.logging / 1000);
}

std::string BudgetOf(const TimedLog& log, const Filter& filter = {},
                     const ImportOptions& options = {}) {
  return BudgetOf(log.text(), filter, options);
}

TEST(TimeBudget, ASilenceIsIdleOnlyIfAnIdleTickEndsIt) {
  EXPECT_EQ(BudgetOf(TimedLog().Run("a", 10).Wait(100).Run("a", 10).Silence(30).Run("a", 5).Run(
                "a", 3, TimedLog::kLogging)),
            "25 busy, 100 idle, 30 unsampled, 3 logging");
}

TEST(TimeBudget, EverySilenceIsIdleWhereNoTickSaysSo) {
  for (const std::string_view version : {TimedLog::kNode12, TimedLog::kNode26})
    EXPECT_EQ(BudgetOf(TimedLog(version).Run("a", 10).Silence(100).Run("a", 10)),
              "20 busy, 100 idle, 0 unsampled, 0 logging");
}

TEST(TimeBudget, Node26WithIdleTicksIsLikeTheOthers) {
  EXPECT_EQ(
      BudgetOf(
          TimedLog(TimedLog::kNode26).Run("a", 10).Wait(50).Run("a", 5).Silence(20).Run("a", 5)),
      "20 busy, 50 idle, 20 unsampled, 0 logging");
}

TEST(TimeBudget, AProfileEndsAtItsLastRecord) {
  EXPECT_EQ(BudgetOf(TimedLog(TimedLog::kNode26).Run("a", 10).Add("current-time,500000")),
            "10 busy, 490 idle, 0 unsampled, 0 logging");
}

TEST(TimeBudget, ARangeCutsAWait) {
  EXPECT_EQ(BudgetOf(TimedLog().Run("a", 10).Wait(100).Run("a", 10), {.range = {60'000, 115'000}}),
            "5 busy, 50 idle, 0 unsampled, 0 logging");
}

TEST(TimeBudget, ABurstOfLateTicksIsNotCountedTwice) {
  TimedLog log;
  log.Run("a", 20).Silence(10).Run("a", 1);
  for (int i = 0; i < 4; ++i) log.Silence(-0.999).Run("a", 1);
  EXPECT_EQ(BudgetOf(log), "25 busy, 0 idle, 6 unsampled, 0 logging");
}

TEST(TimeBudget, Node8NumbersItsStatesInItsOwnWay) {
  EXPECT_EQ(BudgetOf(TimedLog("6,2,414,50,0").Run("", 10, 7).Run("", 4, 5)),
            "10 busy, 4 idle, 0 unsampled, 0 logging");
  EXPECT_EQ(BudgetOf(TimedLog("6,2,414,46,-node.23,0").Run("", 10, 7).Run("", 4, 5)),
            "4 busy, 10 idle, 0 unsampled, 0 logging");
}

TEST(TimeBudget, TicksInTheSystemsWaitAreIdle) {
  const ScratchFolder folder;
  const auto symbols = OpenSymbolMap(RealFiles(), folder.Write("libc.map", "8 100 epoll_wait\n"));
  TimedLog log(TimedLog::kNode12);
  log.Add("shared-library,/lib/libc.so.6,0x1,0x800,0")
      .Run("a", 10)
      .Run("", 40, TimedLog::kExternal)
      .Run("a", 10);
  EXPECT_EQ(BudgetOf(log, {}, {.symbols = symbols.get()}),
            "20 busy, 40 idle, 0 unsampled, 0 logging");
}

TEST(TimeBudget, WaitsNeverStretchATick) {
  TimedLog marked;
  TimedLog unmarked(TimedLog::kNode26);
  for (int wake = 0; wake < 300; ++wake) {
    marked.Wait(10);
    unmarked.Silence(9).Run("beat", 1);
  }
  EXPECT_EQ(BudgetOf(marked.Run("block", 100)), "100 busy, 3000 idle, 0 unsampled, 0 logging");
  EXPECT_EQ(BudgetOf(unmarked.Run("block", 100)), "400 busy, 2700 idle, 0 unsampled, 0 logging");
}

TEST(TimeBudget, ATickWeighsTheIntervalOfItsOwnTime) {
  TimedLog log;
  for (int i = 0; i < 300; ++i) log.Silence(0.3).Run("slow", 1);
  log.Run("quick", 100);
  EXPECT_EQ(BudgetOf(log, {.focus = {"slow"}}), "390 busy, 0 idle, 0 unsampled, 0 logging");
  EXPECT_EQ(BudgetOf(log, {.focus = {"quick"}}), "100 busy, 0 idle, 0 unsampled, 0 logging");
}

TEST(TimeBudget, AStretchedIntervalInACutLogGivesWay) {
  EXPECT_EQ(BudgetOf(TimedLog().Add("tickscope-interval,10100").Wait(500).Run("a", 100)),
            "100 busy, 500 idle, 0 unsampled, 0 logging");
}

TEST(TimeBudget, EachTickOfTheEmbeddedSamplerWeighsExactlyItsInterval) {
  std::string text = "tickscope-sampler,1,0,vm\nprofiler,begin,1000\ntickscope-interval,1000\n";
  for (const int time : {1000, 2300, 3000, 4100, 8000, 8000, 9200})
    text += fmt::format("tick,0x10,{},0,0x0,0\n", time);
  Loaded loaded = LoadText(text);
  const View view = BuildView(loaded.profile, {}, Detail::kFunction, loaded.notes);
  for (const ViewSample& sample : view.samples) EXPECT_EQ(sample.amount(), 1000);
  EXPECT_EQ(view.time.wall, 9200);
  EXPECT_EQ(view.time.unsampled, 2200);
}

TEST(TimeBudget, AtomicsWaitIsIdle) {
  TimedLog log;
  log.Run("a", 10).Run("nap", 50, TimedLog::kAtomicsWait).Silence(20);
  EXPECT_EQ(BudgetOf(log.Run("nap", 30, TimedLog::kAtomicsWait).Run("a", 5)),
            "15 busy, 100 idle, 0 unsampled, 0 logging");
}

TEST(TimeBudget, NativeWorkBetweenCallbacksIsBusyWithoutSymbolsToo) {
  std::string text = std::string(kLogHead) + "shared-library,/lib/libx.so,0x1000,0x9000,0\n";
  int now = 0;
  const auto add_idle_tick = [&](int pc, int after_ms) {
    text += fmt::format("tick,0x{:x},{},0,0x0,8\n", pc, now += after_ms * 1000);
  };
  for (int round = 0; round < 5; ++round) {
    add_idle_tick(0x2000, round == 0 ? 0 : 100);                    // A main thread's wait.
    for (int i = 0; i < 20; ++i) add_idle_tick(0x3000 + 4 * i, 1);  // A handshake.
    for (int i = 0; i < 10; ++i) add_idle_tick(0x4000, 1);          // A worker's wait.
  }
  EXPECT_EQ(BudgetOf(text), "100 busy, 450 idle, 0 unsampled, 0 logging");
  EXPECT_EQ(BudgetOf(text, {}, {.correct_states = false}),
            "0 busy, 550 idle, 0 unsampled, 0 logging");
}

TEST(TimeBudget, AWaitIsOneInstructionEvenIfItsAddressIsResolvedAgain) {
  std::string text = std::string(kLogHead) + "shared-library,/lib/libx.so,0x1000,0x9000,0\n";
  for (int ms = 1; ms <= 40; ++ms) {
    text += fmt::format("tick,0x4000,{},0,0x0,8\n", ms * 1000);
    text += fmt::format("shared-library,/lib/lib{0}.so,0x{0}00000,0x{0}01000,0\n", ms);
  }
  EXPECT_EQ(BudgetOf(text), "0 busy, 39 idle, 0 unsampled, 0 logging");
}

TEST(TimeBudget, WritingTheLogIsLoggingButTheProgramsOwnOutputIsNot) {
  const auto budget_of = [](const std::string& symbol, int state, bool correct_states = true) {
    const ScratchFolder folder;
    const auto symbols =
        OpenSymbolMap(RealFiles(), folder.Write("libx.map", "1008 100 " + symbol + "\n"));
    std::string text = std::string(kLogHead) + "shared-library,/lib/libx,0x1000,0x9000,0\n";
    for (int ms = 1; ms <= 10; ++ms)
      text += fmt::format("tick,0x1010,{},0,0x0,{}\n", ms * 1000, state);
    return BudgetOf(text, {}, {.correct_states = correct_states, .symbols = symbols.get()});
  };
  constexpr int kJs = 0, kBytecodeCompiler = 3, kExternal = 6;
  const std::string writer = "v8::internal::LogFile::MessageBuilder::AppendCharacter(char)";
  const std::string logging = "0 busy, 0 idle, 0 unsampled, 10 logging";
  const std::string busy = "10 busy, 0 idle, 0 unsampled, 0 logging";
  EXPECT_EQ(budget_of(writer, kJs), logging);
  EXPECT_EQ(budget_of("write", kBytecodeCompiler), logging);
  EXPECT_EQ(budget_of("std::ostream::put(char)", kBytecodeCompiler), logging);
  EXPECT_EQ(budget_of("write", kExternal), busy);
  EXPECT_EQ(budget_of("write", kJs), busy);
  EXPECT_EQ(budget_of("malloc", kBytecodeCompiler), busy);
  EXPECT_EQ(budget_of("v8::internal::Bytecodes::Rewrite()", kBytecodeCompiler), busy);
  EXPECT_EQ(budget_of(writer, kJs, false), busy);
}

TEST(TimeBudget, ASilenceInWhichCodeIsCompiledIsNotIdle) {
  TimedLog log;
  log.Run("a", 10).Silence(300).Add("code-creation,JS,9,200000,0x900000,8,f /a.js:1:1,0x1,~");
  EXPECT_EQ(BudgetOf(log.Wait(10)), "10 busy, 0 idle, 310 unsampled, 0 logging");
}

TEST(TimeBudget, CodeCompiledJustBeforeALateIdleTickProvesNothing) {
  TimedLog log;
  log.Run("a", 10).Silence(300).Add("code-creation,JS,9,310000,0x900000,8,f /a.js:1:1,0x1,~");
  EXPECT_EQ(BudgetOf(log.Wait(3)), "10 busy, 303 idle, 0 unsampled, 0 logging");
}

TEST(TimeBudget, ASilenceThatStartsInTheInspectorIsNotIdle) {
  EXPECT_EQ(BudgetOf(TimedLog().Run("a", 9).Run("a;post node:inspector:9:1", 1).Wait(400)),
            "10 busy, 0 idle, 400 unsampled, 0 logging");
}

TEST(TimeBudget, SeveralThreadsAreSummedBesideTheirOwnTotal) {
  const std::string one = TimedLog().Run("a", 600).Wait(400).text();
  const ScratchFolder folder;
  Notes notes;
  RecordedRuns runs(RealFiles());
  const Profile profile =
      LoadProfile(runs, {folder.Write("a.log", one), folder.Write("b.log", one)}, {}, notes);
  EXPECT_EQ(DescribeTime(BuildView(profile, {}, Detail::kFunction, notes)),
            "1.00 s; 2.00 s in 2 threads: 1.20 s busy, 800 ms idle   1,202 samples");
}

// Work, waits, a late sampler, bursts from a late writer, and times that stand still or run back.
TimedLog RandomTimedLog(uint32_t seed) {
  std::mt19937 random(seed);
  const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
  TimedLog log(seed % 2 == 0 ? TimedLog::kNode24 : TimedLog::kNode26);
  const bool has_idle_ticks = seed % 4 != 1;
  constexpr std::array kStates = {TimedLog::kJs, TimedLog::kGc, TimedLog::kAtomicsWait,
                                  TimedLog::kLogging};
  for (int step = below(60); step > 0; --step) {
    const int kind = below(10);
    if (kind < 3) {
      has_idle_ticks ? log.Wait(1 + below(200)) : log.Silence(below(200));
    } else if (kind < 8) {
      const int state = kStates[below(4)];
      for (int i = below(30); i >= 0; --i) log.Silence(below(400) / 1000.0).Run("a", 1, state);
    } else if (kind == 8) {
      log.Silence(below(30));
      for (int i = below(30); i >= 0; --i) log.Silence(-1 + below(3) / 100.0).Run("b", 1);
    } else {
      log.Silence(below(40) - 3).Add(fmt::format("current-time,{}", below(3'000'000)));
    }
  }
  return log;
}

TEST(TimeBudgetProperties, AThreadsPartsAddUpToItsWallTime) {
  for (uint32_t seed = 0; seed < 400; ++seed) {
    Loaded loaded = LoadText(RandomTimedLog(seed).text());
    const View view = BuildView(loaded.profile, {}, Detail::kFunction, loaded.notes);
    ASSERT_EQ(view.total.amount + view.time.idle + view.time.unsampled + view.time.logging,
              view.time.wall)
        << "seed " << seed;
    const Thread& thread = loaded.profile.threads[ThreadId{0}];
    Micros end = thread.start;
    for (const Gap& gap : thread.gaps) {
      ASSERT_TRUE(end <= gap.start && gap.start < gap.end && gap.end <= thread.end)
          << "seed " << seed;
      end = gap.end;
    }
    for (const Sample& sample : thread.samples)
      ASSERT_EQ(sample.amount == 0, sample.state == VmState::kIdle) << "seed " << seed;
  }
}

// A simulated server whose true busy time is known, however little of its time that is.
TEST(TimeBudgetProperties, BusyTimeIsTheTruthAtAnyLoad) {
  constexpr int64_t kInterval = 1090;
  for (uint32_t seed = 0; seed < 24; ++seed) {
    std::mt19937 random(seed);
    const bool has_idle_ticks = seed % 2 == 0;
    const int64_t longest_wait = int64_t{3000} << (seed % 8);
    std::string text = TimedLog(has_idle_ticks ? TimedLog::kNode24 : TimedLog::kNode26).text();
    int64_t now = 0;
    int64_t truth = 0;
    for (int request = 0; request < 1500; ++request) {
      const int64_t work = request == 0 ? 40'000 : 50 + static_cast<int64_t>(random() % 1500);
      for (int64_t due = (now / kInterval + 1) * kInterval; due <= now + work; due += kInterval)
        text += fmt::format("tick,0x10,{},0,0x0,0\n", due);
      truth += work;
      const int64_t asleep = now + work;
      now = asleep + static_cast<int64_t>(random() % longest_wait);
      if (has_idle_ticks && now / kInterval > asleep / kInterval)
        text += fmt::format("tick,0x10,{},0,0x0,8\n", now);
    }
    Loaded loaded = LoadText(text);
    const View view = BuildView(loaded.profile, {}, Detail::kFunction, loaded.notes);
    EXPECT_NEAR(static_cast<double>(view.total.amount) / static_cast<double>(truth), 1, 0.05)
        << "seed " << seed;
  }
}

}  // namespace
}  // namespace tickscope::internal

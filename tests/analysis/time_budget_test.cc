#include <fmt/core.h>
#include <gtest/gtest.h>

#include "analysis/build_view.h"
#include "support/log_text.h"
#include "support/scratch_folder.h"
#include "support/timed_log.h"
#include "symbols/symbol_source.h"

namespace tickscope::internal {
namespace {

std::string BudgetOf(const TimedLog& log, const Filter& filter = {},
                     const ImportOptions& options = {}) {
  Loaded loaded = LoadText(log.text(), options);
  const View view = BuildView(loaded.profile, filter, Detail::kFunction, loaded.notes);
  return fmt::format("{} busy, {} idle, {} unsampled, {} logging", view.total.time / 1000,
                     view.time.idle / 1000, view.time.unsampled / 1000, view.time.logging / 1000);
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
  const auto symbols = OpenSymbolMap(folder.Write("libc.map", "8 100 epoll_wait\n"));
  TimedLog log(TimedLog::kNode12);
  log.Add("shared-library,/lib/libc.so.6,0x1,0x800,0")
      .Run("a", 10)
      .Run("", 40, TimedLog::kExternal)
      .Run("a", 10);
  EXPECT_EQ(BudgetOf(log, {}, {.symbols = symbols.get()}),
            "20 busy, 40 idle, 0 unsampled, 0 logging");
}

}  // namespace
}  // namespace tickscope::internal

#include "record/outside/tick_clock.h"

#include <gmock/gmock.h>

#include <random>

#include "model/build/crop.h"
#include "model/build/thread_builder.h"
#include "view/time_budget.h"

namespace tickscope::internal {
namespace {

constexpr Micros kInterval = 1000;

// A thread that runs, waits, blocks and is preempted at random, with the true time of each.
struct RandomThread {
  RandomThread(uint32_t seed, Micros longest_span) {
    std::mt19937 random(seed);
    ProfileBuilder builder;
    ThreadBuilder ticks(builder, "made up");
    ticks.thread().has_times = true;
    ticks.SeeTime(0);
    TickClock clock(kInterval, [&](const StoredTick& tick) {
      ticks.AddTick({.time = tick.time, .stack = builder.UnknownStack(), .state = tick.state});
    });
    for (Micros now = 0; now < 5'000'000;) {
      const size_t kind = random() % 4;
      const Micros length = 1 + static_cast<Micros>(random() % longest_span);
      for (Micros due = now + kInterval - truth[0] % kInterval; kind == 0 && due <= now + length;
           due += kInterval) {
        clock.Run(due);
        clock.Sample({.state = VmState::kJs});
      }
      now += length;
      truth[kind] += length;
      if (kind == 0) clock.Run(now);
      if (kind == 1) clock.Idle(now);
      if (kind == 2) clock.Block(now, StoredTick{.state = VmState::kExternal});
      if (kind == 3) clock.Skip(now);
    }
    clock.SettleIdle();
    thread = std::move(ticks).Finish(
        {.asked_interval = kInterval, .is_interval_exact = true, .keeps_time = true});
  }

  double TimeIn(VmState state) const {
    Micros time = 0;
    for (const Sample& sample : thread.samples) time += sample.state == state ? sample.amount : 0;
    return static_cast<double>(time);
  }

  std::array<Micros, 4> truth{};  // Running, idle, blocked and preempted.
  Thread thread;
};

TEST(TickClock, GivesEachKindOfTimeItsDueHoweverFinelyTheyAlternate) {
  for (const Micros longest_span : {200, 1500, 40'000}) {
    const RandomThread made(1, longest_span);
    const TimeBudget time = MeasureTime(made.thread, {});
    EXPECT_NEAR(made.TimeIn(VmState::kJs), made.truth[0], kInterval);
    EXPECT_NEAR(made.TimeIn(VmState::kExternal), made.truth[2], kInterval);
    EXPECT_NEAR(time.idle + time.unsampled, made.truth[1] + made.truth[3], 50 * kInterval)
        << longest_span;
    // Waiting for a processor is told from idling once it lasts about an interval.
    if (longest_span > 10 * kInterval) {
      EXPECT_NEAR(time.idle, made.truth[1], 0.05 * static_cast<double>(made.truth[1]));
    }
  }
}

TEST(CropThread, KeepsTheWindowAndItsPartsStillAddUp) {
  for (uint32_t seed = 0; seed < 10; ++seed) {
    RandomThread made(seed, 20'000);
    CropThread(made.thread, {1'000'000, 2'500'000});
    const TimeBudget time = MeasureTime(made.thread, {});
    EXPECT_EQ(made.thread.start, 1'000'000);
    EXPECT_NEAR(time.wall, 1'500'000, 3 * kInterval);
    EXPECT_NEAR(
        made.TimeIn(VmState::kJs) + made.TimeIn(VmState::kExternal) + time.idle + time.unsampled,
        time.wall, 0);
    EXPECT_GE(made.thread.samples.front().time, 1'000'000);
    EXPECT_LE(made.thread.samples.back().time, 2'500'000);
  }
}

}  // namespace

}  // namespace tickscope::internal

#include "model/build/thread_builder.h"

#include <gmock/gmock.h>

#include "base/limits.h"

namespace tickscope::internal {
namespace {

// Each sample's time and amount, for ticks at `times`.
std::vector<std::pair<Micros, Amount>> FinishedTicks(const std::vector<Micros>& times,
                                                     const Sampling& sampling) {
  ProfileBuilder profile;
  ThreadBuilder builder(profile, "input");
  builder.thread().has_times = true;
  for (Micros time : times) builder.AddTick({.time = time, .stack = profile.UnknownStack()});
  std::vector<std::pair<Micros, Amount>> ticks;
  for (const Sample& sample : std::move(builder).Finish(sampling).samples)
    ticks.emplace_back(sample.time, sample.amount);
  return ticks;
}

TEST(ThreadBuilder, SortsTicksAndWeighsThemByTheMeasuredInterval) {
  using testing::Pair;
  EXPECT_THAT(FinishedTicks({9500, 9000, 9250}, {.asked_interval = 100}),
              testing::ElementsAre(Pair(9000, 250), Pair(9250, 250), Pair(9500, 250)));
  EXPECT_THAT(FinishedTicks({9250, 9000}, {.has_arbitrary_clock = true}),
              testing::ElementsAre(Pair(250, 250), Pair(500, 250)));
}

TEST(ThreadBuilder, BoundsTheInterval) {
  constexpr Micros kLate = 10 * kLongestInterval;
  EXPECT_EQ(FinishedTicks({kLate}, {.asked_interval = 1e300}).at(0).second, kLongestInterval);
  EXPECT_EQ(FinishedTicks({kLate}, {.asked_interval = -5}).at(0).second, 1);
  EXPECT_EQ(FinishedTicks({kLate, 2 * kLate}, {}).at(1).second, kLongestInterval);
}

TEST(ThreadBuilder, LimitsTheSumOverAllThreadsOfAProfile) {
  ProfileBuilder profile;
  ThreadBuilder first(profile, "input");
  ThreadBuilder second(profile, "input");
  const Sample sample{.stack = profile.UnknownStack()};
  EXPECT_TRUE(first.AddWeighted(sample, 1, static_cast<double>(kMaxMicros)));
  EXPECT_FALSE(second.AddWeighted(sample, 1, 1));
  EXPECT_TRUE(second.thread().samples.empty());
}

}  // namespace
}  // namespace tickscope::internal

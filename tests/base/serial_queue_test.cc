#include "base/serial_queue.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include "base/error.h"

namespace tickscope::internal {
namespace {

TEST(ParallelQueue, RunsEachTaskOnceAndInOrderWhoeverHelps) {
  SerialQueue queue(3);
  std::atomic<bool> is_done = false;
  const auto help = [&] {
    while (!is_done) queue.RunNext();
  };
  const std::future<void> helpers[] = {std::async(std::launch::async, help),
                                       std::async(std::launch::async, help)};
  std::vector<int> order;
  for (int i = 0; i < 500; ++i) queue.Post([&order, i] { order.push_back(i); });
  queue.Drain();
  is_done = true;
  EXPECT_EQ(order.size(), 500U);
  EXPECT_TRUE(std::is_sorted(order.begin(), order.end()));
}

TEST(ParallelQueue, WithoutHelpThePosterRunsWhatIsTooFarBehind) {
  SerialQueue queue(2);
  int done = 0;
  for (int i = 0; i < 5; ++i) queue.Post([&] { ++done; });
  EXPECT_EQ(done, 3);
  EXPECT_TRUE(queue.HasSpareWork());
}

TEST(ParallelQueue, AFailureReachesThePosterAndStopsLaterTasks) {
  SerialQueue queue(5);
  bool has_gone_on = false;
  queue.Post([] { throw Error("full"); });
  queue.Post([&] { has_gone_on = true; });
  std::async(std::launch::async, [&] { queue.RunNext(); }).get();
  EXPECT_THAT([&] { queue.Drain(); }, testing::ThrowsMessage<Error>("full"));
  EXPECT_FALSE(has_gone_on);
}

}  // namespace
}  // namespace tickscope::internal

#include "stack.h"

#include <gmock/gmock.h>

#include <atomic>
#include <thread>
#include <utility>
#include <vector>

#include "tickscope/sampler.hpp"

namespace tickscope::sampling {
namespace {

using testing::ElementsAre;

std::vector<Position> Published(const Sampler& sampler) {
  Stack stack;
  EXPECT_TRUE(ReadPublishedStack(*sampler.get(), stack));
  return {stack.frames.begin(), stack.frames.begin() + stack.size};
}

TEST(PublishedStack, ACallBelongsToTheCallerUntilTheCalleePublishes) {
  Sampler sampler("");
  const Sampler::Call outer(sampler);
  sampler.At(10, 3);
  {
    const Sampler::Call inner(sampler);
    EXPECT_THAT(Published(sampler), ElementsAre(PositionOf(10, 3)));
    sampler.At(11, 5);
    EXPECT_THAT(Published(sampler), ElementsAre(PositionOf(11, 5), PositionOf(10, 3)));
  }
  EXPECT_THAT(Published(sampler), ElementsAre(PositionOf(10, 3)));
}

TEST(PublishedStack, UnwindsManyFramesAndIgnoresAReturnTooMany) {
  Sampler sampler("");
  tickscope_leave(sampler.get());
  EXPECT_EQ(tickscope_depth(sampler.get()), 0U);
  sampler.At(10, 1);
  for (int i = 0; i < 5; ++i) tickscope_enter_host(sampler.get(), 11);
  tickscope_unwind(sampler.get(), 0);
  EXPECT_THAT(Published(sampler), ElementsAre(PositionOf(10, 1)));
}

TEST(PublishedStack, KeepsTheInnermostFramesAndSurvivesAnyDepth) {
  Sampler sampler("");
  const auto descend_to = [&](uint32_t depth) {
    while (tickscope_depth(sampler.get()) < depth) {
      tickscope_enter(sampler.get());
      sampler.At(10, tickscope_depth(sampler.get()));
    }
  };
  descend_to(1000);
  const std::vector<Position> deep = Published(sampler);
  ASSERT_EQ(deep.size(), TICKSCOPE_MAX_FRAMES);
  EXPECT_EQ(deep.front(), PositionOf(10, 1000));
  EXPECT_EQ(deep.back(), PositionOf(10, 745));

  descend_to(50'000);
  EXPECT_THAT(Published(sampler), ElementsAre(PositionOf(10, 50'000), PositionOf(kTooDeepBlock)));
  while (tickscope_depth(sampler.get()) > 1000) tickscope_leave(sampler.get());
  EXPECT_EQ(Published(sampler), deep);
}

// Every frame of one descent has the same block, so a stack made of two moments shows.
TEST(PublishedStack, IsNeverTornWhileCallsComeAndGo) {
  constexpr uint32_t kDepth = 20;
  Sampler sampler("");
  std::atomic<bool> done = false;
  std::thread interpreter([&] {
    for (tickscope_block block = 10; !done; ++block) {
      for (uint32_t depth = 1; depth <= kDepth; ++depth) {
        tickscope_enter(sampler.get());
        sampler.At(block, depth);
      }
      for (uint32_t depth = 1; depth <= kDepth; ++depth) tickscope_leave(sampler.get());
    }
  });
  int torn = 0;
  Position last_seen = 0;
  Stack stack;
  for (int reads = 0, moments = 0; reads < 100'000 || moments < 20; ++reads) {
    if (!ReadPublishedStack(*sampler.get(), stack) || stack.size == 0) continue;
    moments += std::exchange(last_seen, stack.frames[0]) != stack.frames[0];
    for (size_t i = 0; i < stack.size; ++i)
      torn += stack.frames[i] != PositionOf(BlockOf(stack.frames[0]), stack.size - i);
  }
  done = true;
  interpreter.join();
  EXPECT_EQ(torn, 0);
}

}  // namespace
}  // namespace tickscope::sampling

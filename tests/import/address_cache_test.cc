#include "import/addresses/address_cache.h"

#include <gtest/gtest.h>

#include <future>
#include <map>
#include <random>

namespace tickscope::internal {
namespace {

// Enough addresses to make the tables grow, near both ends of the address space.
TEST(AddressCache, AgreesWithAnOrderedMap) {
  std::mt19937_64 random(5);
  AddressCache cache;
  std::map<std::pair<uint64_t, bool>, FrameId> expected;
  std::vector<bool> is_held;
  const auto any_address = [&] { return random() % 40'000 - 20'000; };
  for (int step = 1; step <= 20'000; ++step) {
    const std::pair key(any_address(), random() % 2 == 0);
    const auto known = expected.find(key);
    ASSERT_EQ(cache.Find(key.first, key.second),
              known == expected.end() ? kNo<FrameId> : known->second);
    if (known == expected.end()) {
      const auto frame = static_cast<FrameId>(is_held.size());
      cache.Remember(key.first, key.second, expected[key] = frame);
      is_held.push_back(true);
    }
    if (step % 8 != 0) continue;
    const bool forgets_all = step == 8000;
    const uint64_t start = forgets_all ? 0 : any_address();
    const uint64_t size = forgets_all ? UINT64_MAX : random() % (step % 1000 == 0 ? 6000 : 70);
    const uint64_t generation = cache.generation();
    forgets_all ? cache.ForgetAll() : cache.Forget(start, size);
    bool has_forgotten = false;
    for (auto at = expected.lower_bound({start, false});
         at != expected.end() && (forgets_all || at->first.first - start < size);
         at = expected.erase(at)) {
      is_held[Index(at->second)] = false;
      has_forgotten = true;
    }
    ASSERT_EQ(cache.generation() != generation, has_forgotten);
  }
  for (uint32_t frame = 0; frame < is_held.size(); ++frame)
    ASSERT_EQ(cache.Holds(FrameId{frame}), is_held[frame]) << frame;
  EXPECT_FALSE(cache.Holds(kNo<FrameId>));
}

TEST(ParallelFrames, AReaderNeverGetsTheFrameOfAnotherAddress) {
  constexpr uint32_t kCount = 1500;
  std::mt19937_64 random(6);
  std::vector<uint64_t> addresses = {0};
  while (addresses.size() < kCount) addresses.push_back(random());
  FramesByAddress table(2048);
  std::future<size_t> wrong = std::async(std::launch::async, [&] {
    size_t count = 0;
    std::vector<FrameId> frames(kCount, kNo<FrameId>);
    while (std::count(frames.begin(), frames.end(), kNo<FrameId>) > 0) {
      table.FindAll(addresses, frames.data());
      for (uint32_t i = 0; i < kCount; ++i)
        count += frames[i] != kNo<FrameId> && Index(frames[i]) % kCount != i ? 1 : 0;
    }
    return count;
  });
  for (uint32_t frame = 0; frame < 3 * kCount; ++frame)
    table.Store(addresses[frame % kCount], FrameId{frame});
  EXPECT_EQ(wrong.get(), 0U);
}

}  // namespace
}  // namespace tickscope::internal

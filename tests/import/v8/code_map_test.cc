#include "import/addresses/code_map.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace tickscope::internal {
namespace {

// Enough objects to split and empty many blocks.
TEST(CodeMap, AgreesWithAnOrderedMap) {
  std::mt19937 random(3);
  size_t deaths = 0;
  size_t expected_deaths = 0;
  CodeMap map([](uint64_t, uint64_t) {}, [&](const CodeMap::Object&) { ++deaths; });
  std::map<uint64_t, uint64_t> sizes;
  const auto start_of = [](const CodeMap::Object* object) {
    return object == nullptr ? UINT64_MAX : object->start;
  };
  for (int step = 0; step < 4000; ++step) {
    const uint64_t start = random() % 20'000;
    const uint64_t size = step % 500 == 499 ? 5000 : 1 + random() % 16;
    expected_deaths += std::erase_if(sizes, [&](const auto& old) {
      return old.first < start + size && start < old.first + old.second;
    });
    sizes[start] = size;
    map.Insert({start, size});

    const uint64_t address = random() % 20'000;
    const auto after = sizes.upper_bound(address);
    const bool covered =
        after != sizes.begin() && address - std::prev(after)->first < std::prev(after)->second;
    ASSERT_EQ(start_of(map.Covering(address)), covered ? std::prev(after)->first : UINT64_MAX);
    ASSERT_EQ(start_of(map.FirstAfter(address)), after == sizes.end() ? UINT64_MAX : after->first);
    ASSERT_EQ(map.Remove(address).has_value(), sizes.erase(address) == 1);
  }
  EXPECT_EQ(deaths, expected_deaths);
}

}  // namespace

}  // namespace tickscope::internal

#include "base/intern_map.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace tickscope::internal {
namespace {

template <typename Lead>
void ExpectToAgreeWithAMap() {
  using Key = std::tuple<Lead, uint32_t>;
  InternMap<Key, size_t> map;
  std::map<Key, size_t> expected;
  std::mt19937 random(1);
  for (int i = 0; i < 20'000; ++i) {
    // One lead in 500 is the id that stands for none.
    const Key key{static_cast<Lead>(static_cast<uint32_t>(random() % 500) - 1),
                  static_cast<uint32_t>(random() % 20)};
    const size_t next = expected.size();
    ASSERT_EQ(map.Intern(key, [&] { return next; }), expected.try_emplace(key, next).first->second);
  }
}

TEST(InternMap, AgreesWithAMapWhetherOrNotKeysStartWithAnId) {
  enum class Id : uint32_t {};
  ExpectToAgreeWithAMap<Id>();
  ExpectToAgreeWithAMap<uint32_t>();
}

}  // namespace
}  // namespace tickscope::internal

#include "base/prefix_tree.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace tickscope::internal {
namespace {

TEST(PrefixTree, AgreesWithAMapOnTailsAndOnNearAndFarBranches) {
  enum class Id : uint32_t {};
  PrefixTree<Id, Id> tree;
  std::map<std::pair<Id, Id>, Id> expected;
  std::mt19937 random(1);
  for (int path = 0; path < 3000; ++path) {
    Id node = PrefixTree<Id, Id>::kRoot;
    for (uint32_t depth = 0, length = random() % 12; depth < length; ++depth) {
      const Id label{static_cast<uint32_t>(random() % (depth == 1 ? 40 : 2))};
      const Id next{static_cast<uint32_t>(expected.size() + 1)};
      const Id child = expected.try_emplace({node, label}, next).first->second;
      ASSERT_EQ(tree.Intern(node, label), child);
      ASSERT_EQ(tree.parent(child), node);
      node = child;
    }
  }
  EXPECT_EQ(tree.size(), expected.size() + 1);
}

}  // namespace
}  // namespace tickscope::internal

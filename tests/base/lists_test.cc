#include "base/lists.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace tickscope::internal {
namespace {

TEST(Lists, SortNearlySortedIsAStableSortHoweverGreatTheDisorder) {
  using Row = std::pair<uint32_t, uint32_t>;
  std::mt19937 random(2);
  for (const uint32_t disorder : {1, 3, 40, 5000}) {
    std::vector<Row> rows(500);
    for (uint32_t i = 0; i < rows.size(); ++i) rows[i] = {i / 2 + random() % disorder, i};
    std::vector<Row> expected = rows;
    std::sort(expected.begin(), expected.end());
    SortNearlySorted(rows, &Row::first);
    EXPECT_EQ(rows, expected) << disorder;
  }
}

}  // namespace
}  // namespace tickscope::internal

#include "analysis/diff/statistics.h"

#include <gtest/gtest.h>

#include <cmath>

namespace tickscope::internal {
namespace {

TEST(DiffStatistics, CriticalValuesAgreeWithPublishedTables) {
  EXPECT_NEAR(StudentCriticalValue(1, 0.99), 63.657, 0.002);
  EXPECT_NEAR(StudentCriticalValue(2, 0.99), 9.925, 0.001);
  EXPECT_NEAR(StudentCriticalValue(8, 0.99), 3.355, 0.001);
  EXPECT_NEAR(StudentCriticalValue(30, 0.95), 2.042, 0.001);
  EXPECT_NEAR(StudentCriticalValue(INFINITY, 0.99), 2.576, 0.001);
}

TEST(DiffStatistics, EqualSpreadsPoolTheirDegreesOfFreedom) {
  const Change change = EstimateChange({5, 100, 0.05}, {5, 120, 0.05});
  const double factor = std::exp(3.355 * 0.05 * std::sqrt(2.0 / 5));
  EXPECT_NEAR(change.measured, 0.2, 1e-9);
  EXPECT_NEAR(change.low, 1.2 / factor - 1, 1e-4);
  EXPECT_NEAR(change.high, 1.2 * factor - 1, 1e-4);
  EXPECT_NEAR(change.smallest_detectable, factor - 1, 1e-4);
}

TEST(DiffStatistics, ASingleRunBorrowsTheOtherSidesSpread) {
  EXPECT_TRUE(EstimateChange({6, 100, 0.02}, {1, 160, 0}).is_beyond_noise());
  EXPECT_FALSE(EstimateChange({6, 100, 0.30}, {1, 160, 0}).is_beyond_noise());
}

TEST(DiffStatistics, PairsCancelADriftAndOutlastAChangeOfSpeed) {
  const std::vector<int64_t> before = {1000, 2000, 3000, 4000, 5000, 6000, 7000, 8000, 9000, 9000};
  const std::vector<int64_t> after = {1100, 2220, 3270, 4400, 7700, 6600, 7770, 8720, 7000, 9900};
  const Change change = EstimatePairedChange(before, after, 0);
  EXPECT_NEAR(change.measured, 0.1, 0.001);
  EXPECT_NEAR(change.smallest_detectable, 0.0166, 0.001);
  EXPECT_FALSE(EstimatePairedChange(before, before, 0.01).is_beyond_noise());
}

TEST(DiffStatistics, RunsWithoutAValueCountAsZero) {
  Measurements time{.count = 4};
  time.Add(8);
  EXPECT_DOUBLE_EQ(time.Mean(), 2);
  EXPECT_DOUBLE_EQ(time.Deviation(), 4);
}

}  // namespace
}  // namespace tickscope::internal

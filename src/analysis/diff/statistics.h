#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tickscope::internal {

inline constexpr double kDiffConfidence = 0.99;

// Fewer runs than this say too little about their own spread, so at least kAssumedSpread is taken.
inline constexpr size_t kRunsToMeasureSpread = 3;
inline constexpr double kAssumedSpread = 0.10;

// One quantity, measured once in each of several runs.
struct Measurements {
  size_t count = 0;  // Including the runs in which it was zero, which need no Add().
  double sum = 0;
  double sum_of_squares = 0;

  void Add(double value) {
    sum += value;
    sum_of_squares += value * value;
  }
  double Mean() const { return count == 0 ? 0 : sum / static_cast<double>(count); }
  double Deviation() const;  // The sample standard deviation; 0 for one run.
};

// What the interval needs to know of one side.
struct Estimate {
  size_t runs = 1;
  double mean = 0;    // Positive.
  double spread = 0;  // The standard deviation between runs, as a share of the mean.
};

// Changes are shares of the time before: -0.5 is half the time, 1 is twice the time.
struct Change {
  double measured = 0;
  double low = 0;
  double high = 0;
  double smallest_detectable = 0;  // The slowdown whose interval would just exclude zero.

  bool is_beyond_noise() const { return low > 0 || high < 0; }
};

// Welch's interval, at kDiffConfidence, for the logarithm of the ratio of the means.
Change EstimateChange(const Estimate& before, const Estimate& after);

// The same for runs that were made in pairs, from the ratio within each pair. That cancels whatever
// slowed both runs of a pair. The highest and the lowest fifth of the ratios are trimmed, as in
// Yuen's test, since a shared machine often changes its speed between the runs of a pair. It needs
// kRunsToMeasureSpread pairs of positive totals. `least_spread` is the share to which a single
// total is known.
Change EstimatePairedChange(std::span<const int64_t> before, std::span<const int64_t> after,
                            double least_spread);

// The t that Student's distribution stays within, either way, with probability `confidence`.
// `degrees` is at least 1, need not be whole, and may be infinite.
double StudentCriticalValue(double degrees, double confidence);

}  // namespace tickscope::internal

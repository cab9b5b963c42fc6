#include "analysis/diff/statistics.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <vector>

namespace tickscope::internal {
namespace {

// One side's part in the variance of the log ratio, and in the Welch-Satterthwaite denominator.
struct WelchTerm {
  double variance = 0;
  double uncertainty = 0;
};

WelchTerm TermOf(const Estimate& side, const Estimate& other) {
  const auto runs = static_cast<double>(side.runs);
  if (side.runs < kRunsToMeasureSpread) {
    const double spread = std::max({side.spread, other.spread, kAssumedSpread});
    return {spread * spread / runs, 0};
  }
  const double variance = side.spread * side.spread / runs;
  return {variance, variance * variance / (runs - 1)};
}

Change ChangeAround(double ratio, double variance_of_log, double degrees) {
  const double factor =
      std::exp(StudentCriticalValue(degrees, kDiffConfidence) * std::sqrt(variance_of_log));
  return {ratio - 1, ratio / factor - 1, ratio * factor - 1, factor - 1};
}

}  // namespace

double Measurements::Deviation() const {
  if (count < 2) return 0;
  return std::sqrt(std::max(0.0, sum_of_squares - sum * Mean()) / static_cast<double>(count - 1));
}

Change EstimateChange(const Estimate& before, const Estimate& after) {
  const WelchTerm a = TermOf(before, after);
  const WelchTerm b = TermOf(after, before);
  const double variance = a.variance + b.variance;
  const double uncertainty = a.uncertainty + b.uncertainty;
  const double degrees = uncertainty > 0 ? variance * variance / uncertainty : INFINITY;
  return ChangeAround(after.mean / before.mean, variance, degrees);
}

Change EstimatePairedChange(std::span<const int64_t> before, std::span<const int64_t> after,
                            double least_spread) {
  std::vector<double> logs(before.size());
  for (size_t i = 0; i < logs.size(); ++i)
    logs[i] = std::log(static_cast<double>(after[i]) / static_cast<double>(before[i]));
  std::sort(logs.begin(), logs.end());
  const size_t trimmed = logs.size() / 5;
  Measurements middle{.count = logs.size() - 2 * trimmed};
  Measurements clamped{.count = logs.size()};
  for (size_t i = 0; i < logs.size(); ++i) {
    const size_t nearest = std::clamp(i, trimmed, logs.size() - 1 - trimmed);
    clamped.Add(logs[nearest]);
    if (nearest == i) middle.Add(logs[i]);
  }
  const double spread = std::max(clamped.Deviation(), least_spread);
  const auto pairs = static_cast<double>(logs.size());
  const auto kept = static_cast<double>(middle.count);
  return ChangeAround(std::exp(middle.Mean()), spread * spread * (pairs - 1) / (kept * (kept - 1)),
                      kept - 1);
}

double StudentCriticalValue(double degrees, double confidence) {
  // By default Boost works in long double, whose precision differs between processors.
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const boost::math::students_t_distribution<double, InDoubles> distribution(degrees);
  return boost::math::quantile(distribution, (1 + confidence) / 2);
}

}  // namespace tickscope::internal

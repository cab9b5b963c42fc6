#include "analysis/diff/statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>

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
  const double factor =
      std::exp(StudentCriticalValue(degrees, kDiffConfidence) * std::sqrt(variance));
  const double ratio = after.mean / before.mean;
  return {ratio - 1, ratio / factor - 1, ratio * factor - 1, factor - 1};
}

// With t = sqrt(degrees) * tan(angle), the density is proportional to cos(angle)^(degrees - 1) on
// a finite range. Its integral is concave, so Newton's method closes in from below.
double StudentCriticalValue(double degrees, double confidence) {
  degrees = std::min(degrees, 1e6);
  const auto density = [&](double angle) { return std::pow(std::cos(angle), degrees - 1); };
  const auto simpson = [&](double from, double to) {
    constexpr int kSteps = 16;
    const double step = (to - from) / kSteps;
    double sum = density(from) + density(to);
    for (int i = 1; i < kSteps; ++i) sum += density(from + i * step) * (i % 2 == 1 ? 4 : 2);
    return sum * step / 3;
  };
  int sign = 0;
  const double gammas = lgamma_r(degrees / 2, &sign) - lgamma_r((degrees + 1) / 2, &sign);
  double missing = confidence * std::sqrt(std::numbers::pi) * std::exp(gammas) / 2;
  double angle = 0;
  for (double step = 1; step > angle * 1e-7;) {
    step = missing / density(angle);
    missing -= simpson(angle, angle + step);
    angle += step;
  }
  return std::sqrt(degrees) * std::tan(angle);
}

}  // namespace tickscope::internal

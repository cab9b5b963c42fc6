#include "v8_report/percent.h"

#include <fmt/core.h>

#include <cmath>

namespace tickscope::internal {

double Quotient(double dividend, uint64_t divisor) {
  if (divisor == 0) return dividend == 0 ? NAN : INFINITY;
  return dividend / static_cast<double>(divisor);
}

// JavaScript rounds exact ties (x.25 and x.75) up, whereas fmt rounds them to even.
std::string ToFixed(double percent) {
  if (std::isnan(percent)) return "NaN";
  if (std::isinf(percent)) return "Infinity";
  return fmt::format("{:.1f}", std::fmod(percent * 4, 2) == 1 ? percent + 0.01 : percent);
}

}  // namespace tickscope::internal

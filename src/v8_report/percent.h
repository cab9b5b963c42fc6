#pragma once

#include <cstdint>
#include <string>

// Percentages, to the last digit as V8's tool gets them in JavaScript.

namespace tickscope::internal {

// A divisor of 0 gives NaN or infinity.
double Quotient(double dividend, uint64_t divisor);

// Formats as toFixed(1) does.
std::string ToFixed(double percent);

}  // namespace tickscope::internal

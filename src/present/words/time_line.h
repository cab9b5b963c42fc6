#pragma once

#include <string>

#include "view/view.h"

namespace tickscope::internal {

// The line that opens a result and says how much the view holds:
//   21.4 s: 14.9 s busy, 6.5 s idle   14,870 samples
//   21.4 s; 42.8 s in 2 threads: 30.1 s busy, 12.7 s idle   30,102 samples
//   inuse_space: 1.07 MB
std::string DescribeTime(const View& view);

// The name of a measure, which comes from the input, made printable and short.
std::string MeasureLabel(const Measure& measure);

}  // namespace tickscope::internal

#pragma once

#include <string>

#include "view/view.h"

namespace tickscope::internal {

// "21.4 s: 14.9 s busy, 6.5 s idle   14,870 samples". For several threads it starts
// "21.4 s; 42.8 s in 2 threads: ".
std::string DescribeTime(const View& view);

}  // namespace tickscope::internal

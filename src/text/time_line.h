#pragma once

#include <string>

#include "analysis/view.h"

namespace tickscope::internal {

// "21.4 s: 14.9 s busy, 6.5 s idle   14,870 samples"
std::string DescribeTime(const View& view);

}  // namespace tickscope::internal

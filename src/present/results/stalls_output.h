#pragma once

#include <string_view>
#include <vector>

#include "analysis/time/stalls.h"

namespace tickscope::internal {

// The remarks that set a stall apart, such as "start-up". The text and the page show the same ones.
std::vector<std::string_view> RemarksOn(const Stall& stall);

}  // namespace tickscope::internal

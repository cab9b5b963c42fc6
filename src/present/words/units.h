#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/ids.h"

namespace tickscope::internal {

std::string FormatDuration(Micros duration);                     // "0.4 ms", "380 ms", "4.9 s"
std::string FormatCount(uint64_t count);                         // "14,870"
std::string FormatCount(uint64_t count, std::string_view noun);  // "1 thread", "3 threads"
std::string FormatPercent(double share);                         // "33.3%"
std::string FormatWholePercent(double share);                    // "33%", "<1%"

}  // namespace tickscope::internal

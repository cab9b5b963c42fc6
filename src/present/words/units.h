#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/ids.h"
#include "model/measure.h"

// Figures for people, rounded and with their units. The locale plays no part.

namespace tickscope::internal {

// An amount in its unit: "380 ms", "1.05 MB" or "14,870".
std::string FormatAmount(Amount amount, Unit unit);

std::string FormatDuration(Micros duration);                     // "0.4 ms", "380 ms", "4.9 s"
std::string FormatCount(uint64_t count);                         // "14,870"
std::string FormatCount(uint64_t count, std::string_view noun);  // "1 thread", "3 threads"
std::string FormatPercent(double share);                         // "33.3%"
std::string FormatWholePercent(double share);                    // "33%", "<1%"

}  // namespace tickscope::internal

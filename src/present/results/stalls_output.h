#pragma once

#include <string_view>
#include <vector>

#include "analysis/time/stalls.h"

namespace tickscope::internal {

// The remarks that set a stall apart, such as "start-up". The text and the page show the same ones.
std::vector<std::string_view> RemarksOn(const Stall& stall);

// Whether the view's threads have times that cannot be compared with each other.
bool HasSeveralClocks(const View& view);

inline constexpr std::string_view kSeveralClocksCaveat =
    "Each thread's times are on its own clock.";
inline constexpr std::string_view kSlicedStallCaveat =
    "ticks can miss setImmediate and short waits; `run` sees them on Node 16 and later";
inline constexpr std::string_view kCausesOfSilence =
    "overload, the logging of a script, or another CPU profiler";

}  // namespace tickscope::internal

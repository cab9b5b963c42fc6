#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tickscope::internal {

// What a timer's logged name says about it, in any version of V8.
struct TimerMeaning {
  std::string label;  // The name to show. Timers that V8 logs under two names share a label.
  size_t rank = 0;    // The order of lanes. Unknown timers come last.
  bool is_known = false;
  bool is_background = false;
  std::string_view pause;  // "gc", "parse" or "compile" if it stops the program; else empty.
};

TimerMeaning MeaningOfTimer(std::string_view logged_name);

}  // namespace tickscope::internal

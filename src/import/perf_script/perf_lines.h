#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "model/ids.h"

// The two kinds of line that `perf script` prints. Which fields they have depends on its options.

namespace tickscope::internal {

// "7f7cc8025874 JS:*taxOf /app/a.js:1:15+0xf4 (/tmp/perf-10097.map)"
struct PerfFrameLine {
  std::string_view symbol;   // Without its offset. Empty if that field was not printed.
  std::string_view library;  // Likewise.
  bool is_inlined = false;
};

// "node 10097/10099 [003] 2433.079067: 2004008 cpu-clock:", which starts a sample.
struct PerfHeading {
  std::string_view command;
  std::optional<int64_t> process_id;
  std::optional<int64_t> thread_id;  // If there is one id, perf prints this one unless told not to.
  std::optional<Micros> time;
  std::optional<int64_t> period;
  std::string_view event;  // Without its last colon.
  // What follows. It is the only frame if no stacks were recorded, or the fields of a tracepoint.
  std::string_view rest;
};

std::optional<PerfFrameLine> ParsePerfFrame(std::string_view line);

// Returns nothing unless the line has a time, an event or an id in its place.
std::optional<PerfHeading> ParsePerfHeading(std::string_view line);

}  // namespace tickscope::internal

#pragma once

#include <functional>
#include <optional>
#include <string>

#include "source/source_options.h"
#include "view/filter.h"

namespace tickscope::internal {

// The options of `report`, which mirror the flags of `node --prof-process`. Only this folder
// imitates that tool's behaviour.
struct ReportOptions {
  std::string title;  // The log's name, as the user gave it.
  // Ticks outside the filter's threads and range are not counted at all. Ticks that its other
  // members drop are reported as "excluded".
  unsigned jobs = 1;
  Filter filter;
  std::optional<std::string> runtime_timer;
  double distortion_micros = 0;       // The logging overhead of each tick and timer event.
  bool timed_range = false;           // Keep only ticks between the first and last Date.now().
  bool pairwise_timed_range = false;  // Keep only ticks within each pair of Date.now() calls.

  bool ignore_unknown = false;
  bool separate_ic = true;
  bool separate_bytecodes = false;
  bool separate_builtins = true;
  bool separate_stubs = true;
  bool only_summary = false;
  size_t call_graph_size = 5;
  size_t limit = 0;  // The most rows in each section; 0 for no limit.

  // If set, returns a function's "file:line:column" in the original source, or an empty string.
  std::function<std::string(const Function&)> original_position;
};

// Returns the function for ReportOptions::original_position. Given a row of `profile.functions`
// (the row itself, not a copy), it returns "file:line:column" in the original source, or an empty
// string if no source map applies. Problems with source maps are added to `notes`.
std::function<std::string(const Function&)> OriginalPositions(const Profile& profile,
                                                              const SourceOptions& options,
                                                              Notes& notes);

}  // namespace tickscope::internal

#pragma once

#include <functional>
#include <optional>
#include <string>

#include "view/filter.h"

namespace tickscope::internal {

// The flags of `node --prof-process`. Its habits live in this folder and nowhere else.
struct ReportOptions {
  std::string title;  // The log's name, as the user gave it.
  Filter filter;      // Ticks outside its threads and range count nowhere; others are "excluded".
  std::optional<std::string> runtime_timer;
  double distortion_micros = 0;  // Added by each tick and timer event.
  bool timed_range = false;
  bool pairwise_timed_range = false;

  bool ignore_unknown = false;
  bool separate_ic = true;
  bool separate_bytecodes = false;
  bool separate_builtins = true;
  bool separate_stubs = true;
  bool only_summary = false;
  size_t call_graph_size = 5;
  size_t limit = 0;  // Rows of each section; 0 for all.

  // If set, gives "file:line:column" in the original source, or nothing.
  std::function<std::string(const Function&)> original_position;
};

}  // namespace tickscope::internal

#pragma once

#include <string>
#include <vector>

#include "analysis/timeline/timeline.h"

namespace tickscope::internal {

// Reduces a timeline to columns of pixels or characters, so that the size of a picture depends on
// its width and not on the length of the log.

inline constexpr int kFullColumn = 8;

struct LaneColumns {
  std::string label;
  Lane::Kind kind = Lane::Kind::kWork;
  bool is_sampled = false;
  double total_ms = 0;
  // How much of each column the lane fills, up to kFullColumn. Only an empty column has 0.
  std::vector<uint8_t> levels;
};

// Reduces a thread's lanes to columns. Lanes with the same label are merged and empty ones are left
// out. If more than 32 remain, the lightest are merged into one.
std::vector<LaneColumns> LanesInColumns(const ThreadTimeline& plot, size_t column_count);

// For each column, the kind of code that took the most time at `depth` in the stack. Depth 0 is the
// running code, 1 its caller, and so on.
std::vector<CodeKind> KindsInColumns(const ThreadTimeline& plot, size_t depth, size_t column_count);

// Returns the threads to draw: up to `most` with the most busy time, in the order of their ids.
std::vector<const ThreadTimeline*> BusiestThreads(const Timeline& timeline, size_t most);

}  // namespace tickscope::internal

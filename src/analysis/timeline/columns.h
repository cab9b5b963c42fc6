#pragma once

#include <string>
#include <vector>

#include "analysis/timeline/timeline.h"

namespace tickscope::internal {

// A timeline reduced to columns, be they pixels or characters, so that a picture's size follows its
// width and not the log.

inline constexpr int kFullColumn = 8;

struct LaneColumns {
  std::string label;
  Lane::Kind kind = Lane::Kind::kWork;
  bool is_sampled = false;
  double total_ms = 0;
  // How much of each column the lane fills, up to kFullColumn. Only an empty column has 0.
  std::vector<uint8_t> levels;
};

// Lanes of one label become one. Empty lanes are left out, and beyond a few dozen the lightest
// share a lane.
std::vector<LaneColumns> LanesInColumns(const ThreadTimeline& plot, size_t column_count);

// For each column, the kind that took most time at `depth`, which is 0 for the running code.
std::vector<CodeKind> KindsInColumns(const ThreadTimeline& plot, size_t depth, size_t column_count);

// The threads to draw, in order: the `most` with the most busy time.
std::vector<const ThreadTimeline*> BusiestThreads(const Timeline& timeline, size_t most);

}  // namespace tickscope::internal

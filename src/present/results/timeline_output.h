#pragma once

#include <string>
#include <vector>

#include "analysis/timeline/columns.h"

// The words and figures that a timeline's text shares with its pictures. Callers escape the text.

namespace tickscope::internal {

inline constexpr size_t kMostTimelineThreads = 8;

std::string DescribeThread(const View& view, const Timeline& timeline, ThreadId id);
std::string LaneLabel(const LaneColumns& lane, size_t width);  // "gc ~", "recompile async +"
std::string DescribePause(const Pause& pause);                 // "~14 ms gc"

// Says what the marks on the labels mean, and how many threads were left out.
std::string TimelineFootnote(const Timeline& timeline);

struct AxisMark {
  double value = 0;
  std::string label;
};

// The marks of a time axis: about `most` round times within `range`, or fewer.
std::vector<AxisMark> TimeMarks(Interval range, size_t most);

}  // namespace tickscope::internal

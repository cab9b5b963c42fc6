#pragma once

#include <string>
#include <vector>

#include "analysis/timeline/columns.h"
#include "base/io/sink.h"
#include "present/tables/style.h"

namespace tickscope::internal {

inline constexpr size_t kMostTimelineThreads = 8;

// `pause_limit` is for each thread; 0 shows all.
void WriteTimelineText(const View& view, const Timeline& timeline, size_t pause_limit,
                       const TextStyle& style, Sink& out);
void WriteTimelineJson(const View& view, const Timeline& timeline, size_t pause_limit, Sink& out);

// Words that the pictures share with the text. All are raw.
std::string DescribeThread(const View& view, const Timeline& timeline, ThreadId id);
std::string LaneLabel(const LaneColumns& lane, size_t width);  // "gc ~", "recompile async +"
std::string DescribePause(const Pause& pause);                 // "~14 ms gc"
// What the marks on labels mean, and which threads were left out. May be empty.
std::string TimelineFootnote(const Timeline& timeline);

struct AxisMark {
  double value = 0;
  std::string label;
};
// Round times within `range`, no more than about `most`.
std::vector<AxisMark> TimeMarks(Interval range, size_t most);

}  // namespace tickscope::internal

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/prefix_tree.h"
#include "v8_report/labels.h"
#include "v8_report/report_ticks.h"

namespace tickscope::internal {

enum class LabelId : uint32_t {};
enum class CallerNodeId : uint32_t {};
using CallerTree = PrefixTree<CallerNodeId, LabelId>;

// A row of the report. Code objects with equal labels share one.
struct LabelCounts {
  std::string text;
  ReportSection section = ReportSection::kUnknown;
  FunctionId function{};
  uint64_t self = 0;
  uint64_t as_entry_point = 0;
};

// The numbers in V8's report.
struct TickCounts {
  Table<LabelId, LabelCounts> labels;
  CallerTree
      callers;  // Leaf first. It may lack what is under 1% of its parent, or too deep to show.
  Table<CallerNodeId, uint64_t> caller_ticks;
  uint64_t unaccounted = 0;
};

TickCounts CountTicks(const Profile& profile, const ReportTicks& ticks,
                      const ReportOptions& options);

}  // namespace tickscope::internal

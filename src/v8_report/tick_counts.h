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
  uint64_t as_entry_point = 0;  // Ticks in C++ code that was entered through this symbol.
};

// The counts that the report of `node --prof-process` prints.
struct TickCounts {
  Table<LabelId, LabelCounts> labels;
  // The bottom-up tree: running functions, with their callers as children. Nodes that are under 1%
  // of their parent, or too deep to be shown, may be missing.
  CallerTree callers;
  Table<CallerNodeId, uint64_t> caller_ticks;
  uint64_t unaccounted = 0;
};

TickCounts CountTicks(const Profile& profile, const ReportTicks& ticks,
                      const ReportOptions& options);

}  // namespace tickscope::internal

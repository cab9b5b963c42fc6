#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "v8_report/labels.h"
#include "v8_report/report_ticks.h"

namespace tickscope::internal {

enum class LabelId : uint32_t {};

// A row of the report. Code objects with equal labels share one.
struct LabelCounts {
  std::string text;
  ReportSection section = ReportSection::kUnknown;
  FunctionId function{};
  uint64_t self = 0;
  uint64_t as_entry_point = 0;  // Ticks in C++ code that was entered through this symbol.
};

// A cursor that moves along one tick's stack, from the leaf to the root.
struct StackWalk {
  LabelId label;    // Of the current frame; kNo after the last frame.
  StackId callers;  // The frames that are still to be visited.
  uint32_t ticks;
};

// The counts that the report of `node --prof-process` prints.
struct TickCounts {
  Table<LabelId, LabelCounts> labels;
  Table<FrameId, LabelId> shown_labels;  // kNo for the frames that the report passes over.
  std::vector<StackWalk> leaves;  // For each tick that counts, at the frame that it counts for.
  uint64_t unaccounted = 0;

  // Moves the walk outwards to the next frame that the report shows.
  void Advance(const StackTree& stacks, StackWalk& walk) const {
    walk.label = kNo<LabelId>;
    for (; walk.label == kNo<LabelId> && walk.callers != StackTree::kRoot;
         walk.callers = stacks.parent(walk.callers)) {
      walk.label = shown_labels[stacks.label(walk.callers)];
    }
  }
};

TickCounts CountTicks(const Profile& profile, const ReportTicks& ticks,
                      const ReportOptions& options);

}  // namespace tickscope::internal

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "v8_report/tick_counts.h"

namespace tickscope::internal {

// A line of the bottom-up profile.
struct CallerRow {
  LabelId label{};
  uint32_t depth = 0;
  uint64_t ticks = 0;
  double percent = 0;  // Of its parent's ticks.
};

// The bottom-up profile: running functions with their callers as children, heaviest first, except
// those under 1% of their parent. It is found by sorting the walks into groups, and each group into
// smaller ones. So a group's stacks stay in the processor's cache, and no hidden row is ever made.
class BottomUp {
 public:
  // The walks that have all passed the same labels, of which the row's is the last.
  struct Group {
    CallerRow row;
    std::span<StackWalk> walks;
  };

  // One thread at a time may use an object, but several objects may work on different groups.
  BottomUp(const StackTree& stacks, const TickCounts& counts)
      : stacks_(stacks), counts_(counts), tallies_(counts.labels.size()) {}

  // Reorders `walks` into groups by their labels, and returns the groups that are shown. The other
  // walks are overwritten.
  std::vector<Group> Split(std::span<StackWalk> walks, uint64_t parent_ticks, uint32_t depth = 0);

  // The group's row and then its callers', in the order in which they are shown.
  std::vector<CallerRow> RowsOf(const Group& root, size_t most_depth);

 private:
  struct Tally {
    uint64_t ticks = 0;
    size_t walks = 0;
    StackWalk* next_place = nullptr;  // Null if the label is not shown.
  };

  const StackTree& stacks_;
  const TickCounts& counts_;
  Table<LabelId, Tally> tallies_;  // All are empty between calls.
  std::vector<LabelId> met_;
  std::vector<StackWalk> unsorted_;
};

}  // namespace tickscope::internal

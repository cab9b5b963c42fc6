#include "v8_report/bottom_up.h"

#include <algorithm>

#include "v8_report/percent.h"

namespace tickscope::internal {

std::vector<BottomUp::Group> BottomUp::Split(std::span<StackWalk> walks, uint64_t parent_ticks,
                                             uint32_t depth) {
  met_.clear();
  for (const StackWalk& walk : walks) {
    if (walk.label == kNo<LabelId>) continue;
    Tally& tally = tallies_[walk.label];
    tally.ticks += walk.ticks;
    if (tally.walks++ == 0) met_.push_back(walk.label);
  }
  std::vector<Group> groups;
  size_t placed = 0;
  for (const LabelId label : met_) {
    Tally& tally = tallies_[label];
    const double percent = Quotient(static_cast<double>(tally.ticks), parent_ticks) * 100;
    if (!(percent >= 1.0)) continue;
    groups.push_back({{label, depth, tally.ticks, percent}, walks.subspan(placed, tally.walks)});
    tally.next_place = &walks[placed];
    placed += tally.walks;
  }
  unsorted_.clear();
  unsorted_.reserve(placed);
  std::copy_if(walks.begin(), walks.end(), std::back_inserter(unsorted_),
               [&](const StackWalk& walk) {
                 return walk.label != kNo<LabelId> && tallies_[walk.label].next_place != nullptr;
               });
  for (const StackWalk& walk : unsorted_) *tallies_[walk.label].next_place++ = walk;
  for (const LabelId label : met_) tallies_[label] = {};

  std::stable_sort(groups.begin(), groups.end(), [&](const Group& a, const Group& b) {
    return a.row.ticks != b.row.ticks
               ? a.row.ticks > b.row.ticks
               : Utf16Less(counts_.labels[b.row.label].text, counts_.labels[a.row.label].text);
  });
  return groups;
}

std::vector<CallerRow> BottomUp::RowsOf(const Group& root, size_t most_depth) {
  constexpr size_t kWalksAhead = 16;
  std::vector<CallerRow> rows;
  for (std::vector<Group> pending = {root}; !pending.empty();) {
    const auto [row, walks] = pending.back();
    pending.pop_back();
    rows.push_back(row);
    if (row.depth == most_depth) continue;
    for (size_t i = 0; i < walks.size(); ++i) {
      if (i + kWalksAhead < walks.size()) stacks_.Prefetch(walks[i + kWalksAhead].callers);
      counts_.Advance(stacks_, walks[i]);
    }
    const std::vector<Group> callers = Split(walks, row.ticks, row.depth + 1);
    pending.insert(pending.end(), callers.rbegin(), callers.rend());
  }
  return rows;
}

}  // namespace tickscope::internal

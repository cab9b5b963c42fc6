#include "analysis/timeline/columns.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/lists.h"

namespace tickscope::internal {
namespace {

// Calls `visit(column, share)` for each column that `span` touches, where `share` is the fraction
// of the column that it covers.
template <typename Visit>
void VisitColumns(Interval span, Interval range, size_t column_count, const Visit& visit) {
  const double scale = static_cast<double>(column_count) / range.length();
  const Interval columns{(span.start - range.start) * scale, (span.end - range.start) * scale};
  for (auto i = static_cast<size_t>(columns.start);
       i < column_count && static_cast<double>(i) < columns.end; ++i)
    visit(i, columns.Within({static_cast<double>(i), static_cast<double>(i + 1)}).length());
}

struct LaneGroup {
  LaneColumns lane;
  std::vector<const Lane*> members;
};

std::vector<LaneGroup> GroupLanes(const ThreadTimeline& plot) {
  std::vector<LaneGroup> groups;
  std::map<std::pair<std::string_view, bool>, size_t> indexes;
  for (const Lane& lane : plot.lanes) {
    if (lane.spans.empty()) continue;
    const auto [at, is_new] =
        indexes.emplace(std::pair(std::string_view(lane.label), lane.is_sampled), groups.size());
    if (is_new) groups.push_back({{lane.label, lane.kind, lane.is_sampled}});
    groups[at->second].lane.total_ms += lane.total_ms;
    groups[at->second].members.push_back(&lane);
  }
  return groups;
}

void FoldLightestLanes(std::vector<LaneGroup>& groups) {
  constexpr size_t kMostLanes = 32;
  if (groups.size() <= kMostLanes) return;
  std::vector<size_t> order(groups.size());
  std::iota(order.begin(), order.end(), 0);
  RankBy(order,
         [&](size_t i) { return std::pair(groups[i].lane.is_sampled, groups[i].lane.total_ms); });
  LaneGroup rest{{fmt::format("{} other timers", groups.size() - kMostLanes + 1)}};
  for (size_t i = kMostLanes - 1; i < order.size(); ++i) {
    LaneGroup& group = groups[order[i]];
    rest.lane.total_ms += group.lane.total_ms;
    rest.members.insert(rest.members.end(), group.members.begin(), group.members.end());
    group.members.clear();
  }
  std::erase_if(groups, [](const LaneGroup& group) { return group.members.empty(); });
  groups.push_back(std::move(rest));
}

}  // namespace

std::vector<LaneColumns> LanesInColumns(const ThreadTimeline& plot, size_t column_count) {
  std::vector<LaneGroup> groups = GroupLanes(plot);
  FoldLightestLanes(groups);
  std::vector<LaneColumns> lanes;
  for (LaneGroup& group : groups) {
    std::vector<double> filled(column_count);
    for (const Lane* lane : group.members) {
      for (const Interval span : lane->spans)
        VisitColumns(span, plot.range, column_count,
                     [&](size_t i, double share) { filled[i] += share; });
    }
    constexpr double kRoundingError = 1e-9;
    for (const double share : filled)
      group.lane.levels.push_back(
          share < kRoundingError
              ? 0
              : std::clamp<int64_t>(std::lround(share * kFullColumn), 1, kFullColumn));
    lanes.push_back(std::move(group.lane));
  }
  return lanes;
}

std::vector<CodeKind> KindsInColumns(const ThreadTimeline& plot, size_t depth,
                                     size_t column_count) {
  using Shares = std::array<double, kCodeKindNames.size() + 1>;  // The last is kNone's.
  std::vector<Shares> columns(column_count);
  for (const KindStack& tick : plot.ticks) {
    VisitColumns(tick.span, plot.range, column_count,
                 [&](size_t i, double share) { columns[i][Index(tick.kinds[depth])] += share; });
  }
  std::vector<CodeKind> kinds;
  for (const Shares& shares : columns) {
    const size_t most = std::max_element(shares.begin(), shares.end()) - shares.begin();
    kinds.push_back(shares[most] > 0 ? static_cast<CodeKind>(most) : CodeKind::kNone);
  }
  return kinds;
}

std::vector<const ThreadTimeline*> BusiestThreads(const Timeline& timeline, size_t most) {
  const auto busy_ms = [](const ThreadTimeline* plot) {
    return std::accumulate(plot->kind_ms.begin(), plot->kind_ms.end(), 0.0);
  };
  std::vector<const ThreadTimeline*> plots;
  for (const ThreadTimeline& plot : timeline.threads) plots.push_back(&plot);
  RankBy(plots, busy_ms);
  KeepFirst(plots, most);
  SortBy(plots, &ThreadTimeline::thread);
  return plots;
}

}  // namespace tickscope::internal

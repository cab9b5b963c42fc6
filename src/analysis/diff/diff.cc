#include "analysis/diff/diff.h"

#include <algorithm>
#include <cmath>

#include "analysis/diff/run_set.h"
#include "base/lists.h"

namespace tickscope::internal {
namespace {

// The verdict "unchanged" needs evidence too. The means must be within 5% of each other, and the
// runs must be steady enough to have revealed a change of 20%.
constexpr double kUnchangedWithin = 0.05;
constexpr double kUnchangedNeedsToShow = 0.20;

Measurements RunTotalsOf(const RunSet& runs) {
  Measurements totals{.count = runs.run_totals().size()};
  for (const Amount total : runs.run_totals()) totals.Add(static_cast<double>(total));
  return totals;
}

DiffSide DescribeSide(const RunSet& runs) {
  const Measurements totals = RunTotalsOf(runs);
  DiffSide side{.runs = runs.run_totals(),
                .mean = totals.Mean(),
                .spread = totals.sum > 0 ? totals.Deviation() / totals.Mean() : 0};
  for (const RunConditions& run : runs.conditions()) side.exit_statuses.push_back(run.exit_status);
  return side;
}

// A run's total is known only to within one tick, so use that as the minimum deviation, even when
// the runs agree more closely.
Estimate EstimateRunTotal(const RunSet& runs) {
  const Measurements totals = RunTotalsOf(runs);
  const double deviation = std::max(totals.Deviation(), static_cast<double>(runs.longest_tick()));
  return {totals.count, totals.Mean(), std::min(1.0, deviation / totals.Mean())};
}

// Sampling is random, so a count of n ticks varies by about the square root of n. That is the least
// spread, even if the runs agree more closely.
Estimate EstimateOwnAmount(const Measurements& own, const RunSet& runs) {
  const auto tick = static_cast<double>(runs.longest_tick());
  const double mean = std::max(own.Mean(), tick);
  return {runs.run_totals().size(), mean, std::max(own.Deviation(), std::sqrt(mean * tick)) / mean};
}

// A row, with its function's index in each side's RunSet::functions(), or kUnmatched.
struct PairedRow {
  DiffRow row;
  size_t before = kUnmatched;
  size_t after = kUnmatched;
};

std::vector<PairedRow> PairRows(const RunSet& before, const RunSet& after) {
  std::vector<PairedRow> pairs;
  pairs.reserve(before.functions().size() + after.functions().size());
  for (size_t j = 0; j < after.functions().size(); ++j)
    pairs.push_back({{.after_function = after.functions()[j].what}, kUnmatched, j});
  const std::vector<size_t> partners = MatchFunctions(before.functions(), after.functions());
  for (size_t i = 0; i < partners.size(); ++i) {
    if (partners[i] == kUnmatched) {
      pairs.push_back({{before.functions()[i].what}, i, kUnmatched});
    } else {
      pairs[partners[i]].before = i;
      pairs[partners[i]].row.before_function = before.functions()[i].what;
    }
  }
  for (auto& [row, i, j] : pairs) {
    const Measurements was = i == kUnmatched ? Measurements() : before.OwnAmounts(i);
    const Measurements is = j == kUnmatched ? Measurements() : after.OwnAmounts(j);
    row.before = was.Mean();
    row.after = is.Mean();
    const Estimate old_own = EstimateOwnAmount(was, before);
    const Estimate new_own = EstimateOwnAmount(is, after);
    row.is_beyond_noise = row.change() != 0 && EstimateChange(old_own, new_own).is_beyond_noise();
  }
  return pairs;
}

DiffVerdict Judge(const Change& change, const std::vector<PairedRow>& pairs) {
  if (change.is_beyond_noise()) return change.low > 0 ? DiffVerdict::kSlower : DiffVerdict::kFaster;
  const bool identical = AllOf(pairs, [](const PairedRow& pair) { return pair.row.change() == 0; });
  const bool close = std::abs(change.measured) <= kUnchangedWithin &&
                     change.smallest_detectable <= kUnchangedNeedsToShow;
  return identical || close ? DiffVerdict::kUnchanged : DiffVerdict::kInconclusive;
}

// Whether the verdict holds despite incomplete runs. An incomplete run makes its side look faster
// than it is, so only a verdict that this side is the slower one can be trusted.
bool Stands(DiffVerdict verdict, const Comparability& sides) {
  return (!sides.before_is_understated || verdict == DiffVerdict::kFaster) &&
         (!sides.after_is_understated || verdict == DiffVerdict::kSlower);
}

// The first bytes of a name as numbers, which compare as the name does but without reading it.
std::array<uint64_t, 2> StartOfName(std::string_view name) {
  std::array<uint64_t, 2> start{};
  for (size_t i = 0; i < std::min<size_t>(name.size(), 16); ++i)
    start[i / 8] |= uint64_t{static_cast<uint8_t>(name[i])} << (56 - 8 * (i % 8));
  return start;
}

// Rows are large, so their indexes are sorted, each with the numbers that usually rank it.
std::vector<uint32_t> OrderOfRows(const std::vector<PairedRow>& pairs, DiffVerdict verdict) {
  struct Ranked {
    std::pair<double, double> size;
    std::array<uint64_t, 2> name;
    uint32_t pair;
  };
  std::vector<Ranked> ranked;
  ranked.reserve(pairs.size());
  for (uint32_t i = 0; i < pairs.size(); ++i) {
    const DiffRow& row = pairs[i].row;
    ranked.push_back({{std::abs(row.change()), row.after}, StartOfName(row.function().name), i});
  }
  std::sort(ranked.begin(), ranked.end(), [&](const Ranked& a, const Ranked& b) {
    if (a.size != b.size) return a.size > b.size;
    if (a.name != b.name) return a.name < b.name;
    return std::tie(pairs[a.pair].row.function(), a.pair) <
           std::tie(pairs[b.pair].row.function(), b.pair);
  });
  std::vector<uint32_t> order;
  order.reserve(ranked.size());
  for (const Ranked& row : ranked) order.push_back(row.pair);
  if (verdict != DiffVerdict::kFaster && verdict != DiffVerdict::kSlower) return order;
  const auto cause = std::find_if(order.begin(), order.end(), [&](uint32_t i) {
    return verdict == DiffVerdict::kSlower ? pairs[i].row.change() > 0 : pairs[i].row.change() < 0;
  });
  if (cause != order.end()) std::rotate(order.begin(), cause, cause + 1);
  return order;
}

// Merges the call trees of both sides into one, in which matched functions share their nodes.
std::vector<DiffNode> JoinTrees(const RunSet& before, const RunSet& after,
                                const std::vector<PairedRow>& pairs,
                                const std::vector<uint32_t>& row_of_pair) {
  using Tree = RunSet::Tree;
  Tree joined;
  std::vector<DiffNode> nodes(1);
  const auto add = [&](const RunSet& runs, size_t PairedRow::*function, double DiffNode::*amount) {
    std::vector<uint32_t> rows(runs.functions().size());
    for (size_t i = 0; i < pairs.size(); ++i) {
      if (pairs[i].*function != kUnmatched) rows[pairs[i].*function] = row_of_pair[i];
    }
    Table<RunSet::NodeId, RunSet::NodeId> places(runs.tree().size(), Tree::kRoot);
    for (RunSet::NodeId node : runs.tree().ids()) {
      if (node != Tree::kRoot) {
        const RunSet::NodeId parent = places[runs.tree().parent(node)];
        const uint32_t row = rows[runs.tree().label(node)];
        places[node] = joined.Intern(parent, row);
        if (joined.size() > nodes.size()) nodes.push_back({Index(parent), row});
      }
      nodes[Index(places[node])].*amount =
          static_cast<double>(runs.TotalOf(node)) / static_cast<double>(runs.run_totals().size());
    }
  };
  add(before, &PairedRow::before, &DiffNode::before);
  add(after, &PairedRow::after, &DiffNode::after);
  return nodes;
}

}  // namespace

Diff Compare(const RunSet& before, const RunSet& after) {
  RequireSameMeasure(before, after);
  Diff diff{
      .measure = before.measure(), .before = DescribeSide(before), .after = DescribeSide(after)};
  diff.spread_is_assumed =
      std::min(diff.before.runs.size(), diff.after.runs.size()) < kRunsToMeasureSpread;
  const std::vector<PairedRow> pairs = PairRows(before, after);
  if (diff.before.mean > 0 && diff.after.mean > 0) {
    diff.is_paired = before.is_paired() && !diff.spread_is_assumed &&
                     diff.before.runs.size() == diff.after.runs.size() &&
                     !IsAmong(0, diff.before.runs) && !IsAmong(0, diff.after.runs);
    diff.change =
        diff.is_paired
            ? EstimatePairedChange(diff.before.runs, diff.after.runs,
                                   Share({before.longest_tick()}, {diff.before.runs.front()}))
            : EstimateChange(EstimateRunTotal(before), EstimateRunTotal(after));
    diff.verdict = Judge(*diff.change, pairs);
  }
  const Comparability sides = CompareConditions(before.conditions(), after.conditions());
  diff.warnings = sides.warnings;
  diff.is_withheld = !Stands(diff.verdict, sides);
  if (diff.is_withheld) diff.verdict = DiffVerdict::kInconclusive;
  diff.counts_other_threads = before.counts_other_threads();
  diff.is_cpu_time = before.is_cpu_time();
  const std::vector<uint32_t> order = OrderOfRows(pairs, diff.verdict);
  std::vector<uint32_t> row_of_pair(pairs.size());
  diff.rows.reserve(pairs.size());
  for (const uint32_t pair : order) {
    row_of_pair[pair] = static_cast<uint32_t>(diff.rows.size());
    diff.rows.push_back(pairs[pair].row);
  }
  diff.tree = JoinTrees(before, after, pairs, row_of_pair);
  diff.strings = {before.strings(), after.strings()};
  return diff;
}

}  // namespace tickscope::internal

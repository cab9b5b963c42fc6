#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/diff/statistics.h"
#include "view/view.h"

namespace tickscope::internal {

class RunSet;

enum class DiffVerdict : uint8_t { kFaster, kSlower, kUnchanged, kInconclusive };

constexpr std::string_view NameOf(DiffVerdict verdict) {
  constexpr std::array<std::string_view, 4> kNames = {"faster", "slower", "unchanged",
                                                      "inconclusive"};
  return kNames[Index(verdict)];
}

// The runs on one side of a comparison: before the change, or after it.
struct DiffSide {
  std::vector<Amount> runs;  // The total of each run: its busy time, in a profile of time.
  std::vector<std::optional<int>> exit_statuses;
  double mean = 0;
  double spread = 0;  // The standard deviation between runs, as a share of the mean.
};

// A function's own amount, as the mean of a side's runs. A side's rows add up to its `mean`.
struct DiffRow {
  // The function as each side's first run knows it. It is absent on a side that never sampled it.
  std::optional<SourceFunction> before_function;
  std::optional<SourceFunction> after_function;
  double before = 0;
  double after = 0;
  bool is_beyond_noise = false;

  const SourceFunction& function() const {
    return after_function ? *after_function : *before_function;
  }
  double change() const { return after - before; }
};

// A call path, with its total amount on each side as the mean of that side's runs.
struct DiffNode {
  uint32_t parent = 0;  // An index into Diff::tree.
  uint32_t row = 0;     // The path's innermost function, as an index into Diff::rows.
  double before = 0;
  double after = 0;
};

// The comparison of two sets of runs. It owns its strings. docs/diff.md explains the statistics.
struct Diff {
  Measure measure;  // What all the amounts below measure.
  DiffVerdict verdict = DiffVerdict::kInconclusive;
  DiffSide before;
  DiffSide after;
  std::optional<Change> change;       // Absent if a side's total is 0.
  bool spread_is_assumed = false;     // A side has too few runs to measure their spread.
  bool counts_other_threads = false;  // The times include the CPU time of unsampled threads.
  bool is_cpu_time = false;           // Otherwise they are busy time, as the ticks tell it.
  bool is_paired = false;             // `change` comes from the ratios within pairs of runs.
  bool is_withheld = false;  // The verdict is inconclusive only because a run is incomplete.
  std::vector<std::string> warnings;  // Why the sides may not be comparable.

  // The first row has the largest change in the verdict's direction, and the others follow by the
  // size of their change. Functions that only call others come last, with amounts of 0.
  std::vector<DiffRow> rows;

  // Parents come first. Node 0 stands for the whole program and has neither parent nor row.
  std::vector<DiffNode> tree;

  std::array<std::shared_ptr<const StringPool>, 2> strings;  // Those that the rows point into.
};

// Each side needs at least one run. Throws Error if the sides measure different things.
Diff Compare(const RunSet& before, const RunSet& after);

}  // namespace tickscope::internal

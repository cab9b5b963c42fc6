#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <tuple>
#include <vector>

#include "analysis/diff/conditions.h"
#include "analysis/diff/match_files.h"
#include "analysis/diff/match_functions.h"
#include "analysis/diff/statistics.h"
#include "analysis/time/cpu_use.h"
#include "base/intern_map.h"
#include "view/view.h"

namespace tickscope::internal {

// The runs of one version of a program, reduced to what a comparison needs: a call tree of
// JavaScript and Wasm functions, with markers for the samples that have none. It keeps no pointer
// into the views or their profiles, so runs can be loaded one at a time.
//
// The "times" here are amounts in the unit of measure(), which need not be a unit of time.
class RunSet {
 public:
  enum class NodeId : uint32_t {};
  using Tree = PrefixTree<NodeId, uint32_t>;  // Labels index functions().

  // With `is_paired`, run i of one side was recorded next to run i of the other. Such runs are
  // weighed by their CPU time, if it is known and no filter selects a part of their work.
  explicit RunSet(bool is_paired = false) : is_paired_(is_paired) {}

  // Adds one run, whose view must be at Detail::kFunction. Throws Error if it has a different
  // measure from the runs before it. Returns the paths by which the set knows the run's files,
  // which may have been recorded in another checkout folder. They last as long as the run's profile
  // and its SourceReader. A merged profile is added as the mean of its profiles.
  FilePairs Add(const View& run);

  // Adds to each run the CPU time of its unsampled threads, as the rows "(thread pool)" and
  // "(helper threads)". Does nothing unless every run of both sides recorded that time and no
  // filter selected only part of its work. Call it once, after the last Add().
  friend void CountOtherThreadsIfKnown(RunSet& before, RunSet& after);
  // Throws Error if the two sides measure different things.
  friend void RequireSameMeasure(const RunSet& before, const RunSet& after);

  const Measure& measure() const { return measure_; }
  bool is_paired() const { return is_paired_; }
  bool is_cpu_time() const { return is_paired_ && other_threads_.size() == run_totals_.size(); }
  bool counts_other_threads() const { return counts_other_threads_; }

  const std::vector<RunConditions>& conditions() const { return conditions_; }
  const std::vector<Amount>& run_totals() const { return run_totals_; }  // One total for each run.
  Amount longest_tick() const { return longest_tick_; }  // The largest sampling interval.

  const std::vector<SampledFunction>& functions() const { return functions_; }
  std::shared_ptr<const StringPool> strings() const { return strings_; }  // Theirs.
  Measurements OwnAmounts(size_t function) const;  // The function's own amount in each run.

  const Tree& tree() const { return tree_; }
  Amount TotalOf(NodeId node) const { return node_totals_[node]; }  // Summed over the runs.

 private:
  void CountOtherThreads();
  uint32_t Intern(SourceFunction function);
  Table<ViewFunctionId, uint32_t> InternFunctions(const View& run,
                                                  const Table<PathId, Weight>& totals,
                                                  FilePairs& known);
  void Charge(Table<NodeId, Amount> amounts, int64_t profiles = 1);
  void FindMainCallers();

  bool is_paired_;
  Measure measure_;
  std::string first_input_;
  std::shared_ptr<StringPool> strings_ = std::make_shared<StringPool>();
  std::vector<Amount> run_totals_;
  std::vector<RunConditions> conditions_;
  std::vector<CpuUse> other_threads_;
  bool counts_other_threads_ = false;
  Amount longest_tick_ = 1;
  std::vector<SampledFunction> functions_;
  std::vector<Measurements> own_amounts_;
  InternMap<std::tuple<StringId, StringId, uint32_t, uint32_t>, uint32_t> function_index_;
  Tree tree_;
  Table<NodeId, Amount> node_totals_;
};

}  // namespace tickscope::internal

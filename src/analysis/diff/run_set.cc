#include "analysis/diff/run_set.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/error.h"
#include "base/hash_map.h"
#include "view/sum.h"

namespace tickscope::internal {
namespace {

constexpr uint32_t kNotScripted = UINT32_MAX;

// The marker function for samples of this category that have no JavaScript or Wasm frame.
SourceFunction OutsideJavaScript(Category sample) {
  SourceFunction marker{
      .name = "(outside JavaScript)", .kind = FunctionKind::kMarker, .category = Category::kNative};
  if (sample == Category::kGc || sample == Category::kCompile) {
    marker.name =
        sample == Category::kGc ? "(outside JavaScript: GC)" : "(outside JavaScript: compiling)";
    marker.category = sample;
  }
  return marker;
}

[[noreturn]] void RefuseMeasures(const std::string& first, const Measure& expected,
                                 const std::string& input, const Measure& found) {
  throw Error(input + ": it measures " + found.name + ", but " + first + " measures " +
              expected.name + "; compare profiles of one kind");
}

Amount RoundedMean(Amount sum, int64_t count) { return (sum + count / 2) / count; }

Micros CpuOfSampledThreads(const CpuUse& cpu) {
  return std::max<Micros>(
      0, cpu.total - cpu.sampler - cpu.pool.value_or(0) - cpu.helpers - cpu.others);
}

// Ticks also count the time in which a thread waited for a processor or was blocked. If they add up
// to more than the CPU time, this shrinks all nodes in proportion. Returns their new sum.
Amount ScaleToCpuTime(const CpuUse& cpu, Amount busy, Table<RunSet::NodeId, Amount>& amounts) {
  const double factor = std::min(1.0, Share({CpuOfSampledThreads(cpu)}, {busy}));
  Amount sum = 0;
  for (Amount& amount : amounts) sum += amount = std::llround(static_cast<double>(amount) * factor);
  return sum;
}

}  // namespace

void RequireSameMeasure(const RunSet& before, const RunSet& after) {
  if (before.measure_ != after.measure_)
    RefuseMeasures(before.first_input_, before.measure_, after.first_input_, after.measure_);
}

FilePairs RunSet::Add(const View& run) {
  const std::string input = run.threads.empty() ? "" : run.threads.front().row->input;
  if (run_totals_.empty()) {
    measure_ = run.measure;
    first_input_ = input;
  }
  if (run.measure != measure_) RefuseMeasures(first_input_, measure_, input, run.measure);
  const int64_t profiles = std::max<int64_t>(1, run.MergedProfileCount().value_or(1));
  run_totals_.push_back(RoundedMean(run.total.amount, profiles));
  conditions_.push_back(ConditionsOf(run));
  std::optional<CpuUse> cpu;
  if (!run.filter.drops_samples() && run.filter.threads.empty()) cpu = MeasureCpuUse(run);
  if (cpu) other_threads_.push_back(*cpu);
  for (const ViewThread& thread : run.threads)
    longest_tick_ = std::max(longest_tick_, RoundedMean(thread.row->interval, profiles));
  const Table<PathId, Weight> totals = SubtreeTotals(run.paths, SumByPath(run));
  FilePairs known_files;
  const Table<ViewFunctionId, uint32_t> labels = InternFunctions(run, totals, known_files);

  Table<PathId, NodeId> nodes(run.paths.size(), Tree::kRoot);
  for (PathId path : run.paths.ids()) {
    if (path == PathTree::kRoot || totals[path].amount == 0) continue;
    const NodeId caller = nodes[run.paths.parent(path)];
    const uint32_t label = labels[run.FunctionIdAt(path)];
    nodes[path] = label == kNotScripted ? caller : tree_.Intern(caller, label);
  }

  std::map<Category, NodeId> markers;
  Table<NodeId, Amount> own_amounts(tree_.size() + kCategoryNames.size());
  for (const ViewSample& sample : run.samples) {
    if (sample.amount() == 0) continue;
    NodeId node = nodes[sample.path];
    if (node == Tree::kRoot) {
      NodeId& marker = markers[sample.category];
      if (marker == Tree::kRoot)
        marker = tree_.Intern(Tree::kRoot, Intern(OutsideJavaScript(sample.category)));
      node = marker;
    }
    own_amounts[node] += sample.amount();
  }
  if (is_paired_ && cpu) run_totals_.back() = ScaleToCpuTime(*cpu, run.total.amount, own_amounts);
  Charge(std::move(own_amounts), profiles);
  FindMainCallers();
  return known_files;
}

void CountOtherThreadsIfKnown(RunSet& before, RunSet& after) {
  const auto knows = [](const RunSet& runs) {
    return runs.other_threads_.size() == runs.run_totals_.size();
  };
  if (before.is_paired_ && before.other_threads_.size() + after.other_threads_.size() > 0 &&
      !(knows(before) && knows(after)))
    throw Error(
        "only some of the runs have CPU times, so they cannot be paired; leave out --paired");
  if (!knows(before) || !knows(after)) return;
  before.CountOtherThreads();
  after.CountOtherThreads();
}

void RunSet::CountOtherThreads() {
  const auto node_of = [&](std::string_view name) {
    return tree_.Intern(
        Tree::kRoot,
        Intern({.name = name, .kind = FunctionKind::kMarker, .category = Category::kNative}));
  };
  const NodeId pool = node_of("(thread pool)");
  const NodeId helpers = node_of("(helper threads)");
  const NodeId others = is_paired_ ? node_of("(other processes)") : Tree::kRoot;
  const NodeId unsampled = is_paired_ ? node_of("(not sampled)") : Tree::kRoot;
  for (size_t run = 0; run < other_threads_.size(); ++run) {
    Table<NodeId, Amount> amounts(tree_.size());
    amounts[pool] = other_threads_[run].pool.value_or(0);
    amounts[helpers] = other_threads_[run].helpers;
    if (is_paired_) {
      amounts[others] = other_threads_[run].others;
      amounts[unsampled] =
          std::max<Amount>(0, CpuOfSampledThreads(other_threads_[run]) - run_totals_[run]);
    }
    run_totals_[run] += amounts[pool] + amounts[helpers] + amounts[others] + amounts[unsampled];
    Charge(std::move(amounts));
  }
  counts_other_threads_ = true;
}

Measurements RunSet::OwnAmounts(size_t function) const {
  Measurements own = own_amounts_[function];
  own.count = run_totals_.size();
  return own;
}

uint32_t RunSet::Intern(SourceFunction function) {
  const StringId name = strings_->Intern(function.name);
  const StringId file = strings_->Intern(function.file);
  return function_index_.Intern({name, file, function.line, function.column}, [&] {
    function.name = (*strings_)[name];
    function.file = (*strings_)[file];
    functions_.push_back({function});
    own_amounts_.emplace_back();
    return static_cast<uint32_t>(functions_.size() - 1);
  });
}

// Adds the run's sampled script functions to `functions_`, and returns the index of each, or
// kNotScripted. The runs of a set have the same source text, but each may have been recorded in a
// different checkout folder, so files are first matched with those of the earlier runs.
Table<ViewFunctionId, uint32_t> RunSet::InternFunctions(const View& run,
                                                        const Table<PathId, Weight>& totals,
                                                        FilePairs& known) {
  Table<ViewFunctionId, uint8_t> is_used(run.functions.size());
  for (PathId path : run.paths.ids()) {
    if (path != PathTree::kRoot && totals[path].amount > 0 && IsScripted(run.FunctionAt(path).kind))
      is_used[run.FunctionIdAt(path)] = 1;
  }
  if (functions_.empty()) {
    functions_.reserve(run.functions.size());
    own_amounts_.reserve(run.functions.size());
    function_index_.Reserve(run.functions.size());
  } else {
    SampledFiles files;
    for (ViewFunctionId id : run.functions.ids()) {
      if (is_used[id] != 0) files.try_emplace(run.functions[id].file);
    }
    known = MatchFiles(files, FilesOf(functions_), Renames::kNotExpected);
  }

  Table<ViewFunctionId, uint32_t> labels(run.functions.size(), kNotScripted);
  for (ViewFunctionId id : run.functions.ids()) {
    if (const size_t later = Index(id) + StringPool::kPrefetchSteps; later < run.functions.size())
      strings_->Prefetch(run.functions[static_cast<ViewFunctionId>(later)].name);
    if (is_used[id] == 0) continue;
    SourceFunction function = run.functions[id];
    if (const auto pair = known.find(function.file); pair != known.end())
      function.file = pair->second;
    labels[id] = Intern(function);
  }
  return labels;
}

// Adds one run's own amounts, given by tree node, to the functions and to the tree's totals.
// They are divided by `profiles` only once they are summed, since many would round to nothing.
void RunSet::Charge(Table<NodeId, Amount> amounts, int64_t profiles) {
  std::vector<Amount> by_function(functions_.size());
  for (NodeId node : tree_.ids()) {
    if (node != Tree::kRoot) by_function[tree_.label(node)] += amounts[node];
  }
  for (size_t i = 0; i < by_function.size(); ++i)
    own_amounts_[i].Add(static_cast<double>(by_function[i]) / static_cast<double>(profiles));

  amounts = SubtreeTotals(tree_, std::move(amounts));
  node_totals_.Resize(tree_.size());
  for (NodeId node : tree_.ids()) node_totals_[node] += RoundedMean(amounts[node], profiles);
}

void RunSet::FindMainCallers() {
  enum class Callee : uint32_t {};
  InternMap<std::tuple<Callee, uint32_t>, uint32_t> call_indexes;
  std::vector<Amount> calls;
  std::vector<Amount> heaviest(functions_.size());
  for (NodeId node : tree_.ids()) {
    if (node == Tree::kRoot || tree_.parent(node) == Tree::kRoot) continue;
    const uint32_t callee = tree_.label(node);
    const uint32_t caller = tree_.label(tree_.parent(node));
    const uint32_t call = call_indexes.Intern({Callee{callee}, caller},
                                              [&] { return static_cast<uint32_t>(calls.size()); });
    if (call == calls.size()) calls.push_back(0);
    const Amount amount = calls[call] += node_totals_[node];
    if (caller == callee || amount <= heaviest[callee]) continue;
    heaviest[callee] = amount;
    functions_[callee].main_caller = functions_[caller].what.name;
  }
}

}  // namespace tickscope::internal

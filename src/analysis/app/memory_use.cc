#include "analysis/app/memory_use.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "analysis/calls/hot_functions.h"
#include "base/lists.h"

namespace tickscope::internal {
namespace {

constexpr size_t kMostAllocators = 3;

struct AllocationPath {
  ViewFunctionId app_function = kNo<ViewFunctionId>;  // The innermost.
  ViewFunctionId app_caller = kNo<ViewFunctionId>;    // The next one, if it is another.
  bool is_loading = false;                            // A module was being loaded.
};
using AllocationPaths = Table<PathId, AllocationPath>;

ViewFunctionId AllocatorOf(const View& view, PathId path) {
  const ViewFunctionId owner = view.OwnerFunctionOf(path);
  return owner != kNo<ViewFunctionId> ? owner : view.FunctionIdAt(path);
}

// The largest allocators, and the sum of all, of every sample or of only the live ones.
std::vector<Allocator> RankAllocators(const View& view, const AllocationPaths& paths,
                                      bool only_live, Weight& sum) {
  std::map<ViewFunctionId, std::map<ViewFunctionId, Weight>> by_app_caller;
  for (const ViewSample& sample : view.samples) {
    if (sample.amount() == 0 || (only_live && !sample.row->is_live)) continue;
    by_app_caller[AllocatorOf(view, sample.path)][paths[sample.path].app_function] +=
        sample.weight();
    sum += sample.weight();
  }
  std::vector<Allocator> rows;
  for (const auto& [function, callers] : by_app_caller) {
    Allocator& row = rows.emplace_back(Allocator{view.functions[function]});
    for (const auto& [caller, bytes] : callers) row.bytes += bytes;
    for (const auto& [caller, bytes] : callers) {
      if (caller != kNo<ViewFunctionId> && caller != function &&
          Share(bytes, row.bytes) > kMajorityShare)
        row.app_caller = view.functions[caller];
    }
  }
  RankBy(rows, &Allocator::bytes, &Allocator::function);
  KeepFirst(rows, kMostAllocators);
  return rows;
}

// The live bytes that some functions allocated in each fifth of the time since the first of them
// began to. Heap samples have no times, so their order stands in for those.
class HoldingHistory {
 public:
  HoldingHistory(size_t first, size_t end) : first_(first), end_(end) {}

  void AddLive(size_t index, ViewFunctionId function, Weight bytes) {
    const size_t part = kParts * (index - first_) / (end_ - first_);
    parts_[part] += bytes;
    held_[function].all += bytes;
    if (part > 0 && part < kParts - 1) held_[function].in_middle += bytes;
  }

  // The heap grows if something is still held from the start, the middle and the end. What was
  // built once is only from the start, and a bounded cache only from the end.
  std::optional<Allocator> Growth(const View& view) const {
    constexpr uint64_t kFewestSamples = 8;
    Weight sum;
    for (const Weight part : parts_) sum += part;
    const auto share = [&](size_t part) { return Share(parts_[part], sum); };
    // Functions that began only just before the end have shown nothing yet.
    if (first_ >= end_ / 10 * 9 || share(0) < 0.05 || share(1) + share(2) < 0.15 ||
        share(3) + share(4) < 0.15)
      return std::nullopt;
    const auto& [function, held] = *std::max_element(
        held_.begin(), held_.end(),
        [](const auto& a, const auto& b) { return a.second.in_middle < b.second.in_middle; });
    if (held.all.ticks < kFewestSamples) return std::nullopt;
    return Allocator{view.functions[function], held.all};
  }

 private:
  static constexpr size_t kParts = 5;
  struct Held {
    Weight all;
    Weight in_middle;
  };

  size_t first_;
  size_t end_;
  std::array<Weight, kParts> parts_{};
  std::map<ViewFunctionId, Held> held_;
};

// Each function is judged alone, and together with each of its callers. Once V8 has inlined a
// leaking function, the rest of the leak is charged to its caller.
void FindGrowth(const View& view, const ViewThread& thread, const AllocationPaths& paths,
                std::optional<Allocator>& growth) {
  // By the caller and then by the function. A function that is judged alone is its own caller.
  std::map<ViewFunctionId, std::map<ViewFunctionId, HoldingHistory>> histories;
  for (size_t i = 0; i < thread.samples.size(); ++i) {
    const ViewSample& sample = thread.samples[i];
    const auto [app_function, app_caller, is_loading] = paths[sample.path];
    if (is_loading || sample.amount() == 0) continue;
    const ViewFunctionId function =
        app_function != kNo<ViewFunctionId> ? app_function : AllocatorOf(view, sample.path);
    const auto history_under = [&](ViewFunctionId caller) -> HoldingHistory& {
      return histories[caller].try_emplace(function, i, thread.samples.size()).first->second;
    };
    history_under(function);
    if (app_caller != kNo<ViewFunctionId>) history_under(app_caller);
    if (!sample.row->is_live) continue;
    for (auto& [callee, history] : histories[function])
      history.AddLive(i, function, sample.weight());
    if (app_caller != kNo<ViewFunctionId>)
      history_under(app_caller).AddLive(i, function, sample.weight());
  }
  for (const auto& [caller, of_caller] : histories) {
    for (const auto& [function, history] : of_caller) {
      const std::optional<Allocator> found = history.Growth(view);
      if (found && (!growth || found->bytes > growth->bytes)) growth = found;
    }
  }
}

}  // namespace

MemoryUse MeasureMemoryUse(const View& allocations) {
  const View& view = allocations;
  const auto paths = view.paths.Inherit<AllocationPath>([&](AllocationPath outer, PathId path) {
    if (view.FunctionAt(path).category == Category::kApp &&
        view.FunctionIdAt(path) != outer.app_function)
      outer.app_caller = std::exchange(outer.app_function, view.FunctionIdAt(path));
    outer.is_loading |= IsModuleLoaderFile(view.FunctionAt(path).file);
    return outer;
  });
  MemoryUse use;
  use.allocators = RankAllocators(view, paths, /*only_live=*/false, use.allocated);
  if (view.AnyThread([](const Thread& thread) { return !thread.knows_live_samples; })) return use;
  use.holders = RankAllocators(view, paths, /*only_live=*/true, use.live.emplace());
  for (const ViewThread& thread : view.threads) FindGrowth(view, thread, paths, use.growth);
  return use;
}

}  // namespace tickscope::internal

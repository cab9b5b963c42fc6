#include "analysis/app/memory_use.h"

#include <array>
#include <map>

#include "analysis/calls/hot_functions.h"
#include "base/lists.h"

namespace tickscope::internal {
namespace {

constexpr size_t kMostAllocators = 3;

struct AllocationPath {
  ViewFunctionId app_function = kNo<ViewFunctionId>;  // The innermost.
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

// A function makes the heap grow if something is still held from every fifth of the time in which
// it allocated. What was built once is only from the start, and a bounded cache only from the end.
// Heap samples have no times, so their order stands in for those.
void FindGrowth(const View& view, const ViewThread& thread, const AllocationPaths& paths,
                std::optional<Allocator>& growth) {
  constexpr size_t kParts = 5;
  constexpr uint64_t kFewestSamples = 8;
  struct History {
    size_t first = 0;
    std::array<Weight, kParts> live{};
  };
  std::map<ViewFunctionId, History> histories;
  for (size_t i = 0; i < thread.samples.size(); ++i) {
    const ViewSample& sample = thread.samples[i];
    const auto [app_function, is_loading] = paths[sample.path];
    if (is_loading || sample.amount() == 0) continue;
    const ViewFunctionId function =
        app_function != kNo<ViewFunctionId> ? app_function : AllocatorOf(view, sample.path);
    History& history = histories.try_emplace(function, History{i}).first->second;
    if (sample.row->is_live)
      history.live[kParts * (i - history.first) / (thread.samples.size() - history.first)] +=
          sample.weight();
  }
  for (const auto& [function, history] : histories) {
    Weight held;
    for (const Weight part : history.live) held += part;
    // A function that began only just before the end has shown nothing yet.
    const bool began_early = history.first < thread.samples.size() / 10 * 9;
    const bool is_steady =
        AllOf(history.live, [&](Weight part) { return Share(part, held) >= 0.03; });
    if (began_early && is_steady && held.ticks >= kFewestSamples &&
        (!growth || held > growth->bytes))
      growth = Allocator{view.functions[function], held};
  }
}

}  // namespace

MemoryUse MeasureMemoryUse(const View& allocations) {
  const View& view = allocations;
  const auto paths = view.paths.Inherit<AllocationPath>([&](AllocationPath outer, PathId path) {
    if (view.FunctionAt(path).category == Category::kApp)
      outer.app_function = view.FunctionIdAt(path);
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

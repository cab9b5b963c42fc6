#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/lists.h"
#include "model/profile.h"
#include "source/source_function.h"
#include "view/filter.h"
#include "view/time_budget.h"
#include "view/weight.h"

namespace tickscope::internal {

class SourceReader;
enum class SourceFunctionId : uint32_t;

enum class ViewFunctionId : uint32_t {};
enum class LocationId : uint32_t {};
enum class PathId : uint32_t {};

// How finely a view tells frames apart.
enum class Detail : uint8_t {
  kFunction,  // One location for each function.
  kTier,      // One function, and one location, for each tier of a function.
  kLine,      // One location for each line of a function.
};

// A place in a function. All members but `function` are set only at Detail::kLine.
struct Location {
  ViewFunctionId function{};
  uint32_t line = 0;        // In `file`; 0 if unplaced.
  bool is_inlined = false;  // Whether it was inlined into the location before it on the path.
  Precision precision = Precision::kUnplaced;
  std::string_view file;  // The function's, unless a source map puts the line in another.
};

// A path is a stack in the user's terms: inlined calls are expanded and hidden frames are gone.
using PathTree = PrefixTree<PathId, LocationId>;

// A sample of the profile, with what the view has found out about it. A long recording has millions
// of these, so it points to the profile's row instead of repeating it.
struct ViewSample {
  static constexpr uint32_t kFarthestDonor = (1U << 22) - 1;

  const Sample* row = nullptr;
  PathId path{};  // Never the empty path.
  ThreadId thread{};
  // The profile's frame that holds the sample's owner (see View::OwnerOf()), or kNo. It lets a view
  // of any detail give each line's own weight without working out the lines of all callers.
  FrameId owner_frame = kNo<FrameId>;
  Category category = Category::kUnknown;
  uint32_t owner_is_stale : 1 = 0;   // The position in that frame is out of date.
  uint32_t has_amount : 1 = 1;       // 0 for an idle or logging sample, unless --state selects it.
  uint32_t donor_distance : 22 = 0;  // How many samples back its donor is; 0 if it has none.

  Micros time() const { return row->time; }
  Amount amount() const { return has_amount != 0 ? row->amount : 0; }
  uint32_t ticks() const { return row->ticks; }
  Weight weight() const { return {amount(), ticks()}; }
  VmState state() const { return row->state; }

  // V8 logs no stack during garbage collection, so such a sample borrows its callers from the
  // sample before the collection, its donor. Null if the sample's callers are its own.
  const Sample* donor() const { return donor_distance != 0 ? row - donor_distance : nullptr; }
  StackId stack_of_callers() const { return (row - donor_distance)->stack; }
};
static_assert(sizeof(Sample) + sizeof(ViewSample) <= 56, "docs/inputs.md states this figure");

// One selected thread, and its share of the view.
struct ViewThread {
  ThreadId id{};
  const Thread* row = nullptr;
  TimeRange span;  // The part of the thread's life that lies in the filter's range.
  TimeBudget time;
  Weight total;
  std::span<const ViewSample> samples;  // This thread's parts of View::samples and View::left_out.
  std::span<const ViewSample> left_out;
  // Whether the filter selects each value of Sample::route.
  std::vector<bool> selects_route;
};

// The part of a profile that a filter selects, in the user's terms. Every output but `report` reads
// one. It is complete once built and never changes, so any number of threads may read it at once.
// It points into its profile. Its tables may hold rows that no sample uses.
struct View {
  const Profile* profile = nullptr;
  std::shared_ptr<const SourceReader> names;  // Keeps alive the strings from source maps.
  Measure measure;
  Filter filter;

  Table<ViewFunctionId, SourceFunction> functions;
  Table<LocationId, Location> locations;
  Table<LocationId, uint8_t> is_scripted;  // Whether its function is JavaScript or WebAssembly.
  PathTree paths;
  PathId unsampled_path{};  // The path "(unsampled)", for time that no sample explains.
  // Maps a SourceReader's function ids to `functions`. Ids that the view lacks map to kNo or lie
  // beyond the end. It is empty at Detail::kTier, where a function can have several rows.
  Table<SourceFunctionId, ViewFunctionId> rows_of_functions;
  // For each frame that is some sample's `owner_frame`: which of the frame's calls is the owner,
  // counting from the outermost. A frame has several calls if some were inlined.
  Table<FrameId, uint16_t> owner_depths;

  std::vector<ViewThread> threads;  // By rising id.
  std::vector<ViewSample> samples;  // Thread by thread, each in the profile's order.
  // The samples in the range that --focus, --ignore, --route or --state dropped, in the same order.
  // They are in no total, but are kept so that a filter does not change what a stall is blamed on.
  std::vector<ViewSample> left_out;
  Weight total;
  TimeBudget time;

  const Location& LocationAt(PathId path) const { return locations[paths.label(path)]; }
  ViewFunctionId FunctionIdAt(PathId path) const { return LocationAt(path).function; }
  const SourceFunction& FunctionAt(PathId path) const { return functions[FunctionIdAt(path)]; }

  // Returns the innermost JavaScript or WebAssembly call on a path, or the root if there is none.
  // That call is the sample's "owner": the native code and garbage collection that it causes count
  // as its own time.
  PathId OwnerOf(PathId path) const {
    return paths.PrefixEndingIn(path, [&](LocationId at) { return is_scripted[at] != 0; });
  }

  // The function of the path's owner, or kNo if it has none.
  ViewFunctionId OwnerFunctionOf(PathId path) const {
    const PathId owner = OwnerOf(path);
    return owner == PathTree::kRoot ? kNo<ViewFunctionId> : FunctionIdAt(owner);
  }

  // A request belongs to the range in which it ends.
  bool Selects(const ViewThread& thread, const Request& request) const {
    return thread.selects_route[request.route + 1] && filter.range.Contains(request.end);
  }

  // Whether the sample's callers were inferred, by this view or before the profile was stored.
  bool HasInferredCallers(const ViewSample& sample) const {
    return sample.donor() != nullptr || (sample.state() == VmState::kGc &&
                                         profile->FrameOf(sample.row->stack).has_inferred_callers);
  }

  bool HoldsMergedProfile() const {
    return AnyOf(threads, [](const ViewThread& thread) { return thread.row->merged.has_value(); });
  }

  // How many profiles the view is the sum of, if it holds nothing but merged profiles.
  std::optional<int64_t> MergedProfileCount() const {
    std::optional<int64_t> count;
    for (const ViewThread& thread : threads) {
      if (!thread.row->merged) return std::nullopt;
      count = count.value_or(0) + thread.row->merged->profiles;
    }
    return count;
  }

  // In how many of its profiles a process or worker died of an exception.
  int64_t CrashedProfileCount() const {
    bool has_crashed = false;
    int64_t merged_count = 0;
    for (const ViewThread& thread : threads) {
      has_crashed |= thread.row->process != nullptr && thread.row->process->has_crashed;
      if (thread.row->merged) merged_count += thread.row->merged->crashed;
    }
    return merged_count + (has_crashed ? 1 : 0);
  }

  template <typename Test>
  bool AnyThread(const Test& test) const {
    return AnyOf(threads, [&](const ViewThread& thread) { return test(*thread.row); });
  }
};

}  // namespace tickscope::internal

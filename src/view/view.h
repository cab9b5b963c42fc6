#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "base/prefix_tree.h"
#include "model/profile.h"
#include "source/category.h"
#include "view/time_budget.h"
#include "view/weight.h"

namespace tickscope::internal {

enum class ViewFunctionId : uint32_t {};
enum class LocationId : uint32_t {};
enum class PathId : uint32_t {};

// How finely a view tells frames apart.
enum class Detail : uint8_t {
  kFunction,  // One location for each function.
  kTier,      // The same, but each tier of a function is a function of its own.
  kLine,      // One location for each line of a function.
};

// A function as the user knows it. The strings last as long as the view and its profile.
struct ViewFunction {
  std::string_view name;
  std::string_view file;
  uint32_t line = 0;
  uint32_t column = 0;
  FunctionKind kind = FunctionKind::kUnknown;
  Category category = Category::kUnknown;
  Tier tier = Tier::kNone;  // Only at Detail::kTier.
};

// How far a location's line can be trusted.
enum class Precision : uint8_t {
  kUnplaced,     // The engine gave no position.
  kApproximate,  // The code may have moved on from the line.
  kExact,
};

// A place in a function. The members after the first are set only at Detail::kLine.
struct Location {
  ViewFunctionId function{};
  uint32_t line = 0;        // In `file`; 0 if unplaced.
  bool is_inlined = false;  // Into the location before it on the path.
  Precision precision = Precision::kUnplaced;
  std::string_view file;  // The function's, unless a source map puts the line in another.
};

// Where in the profile a sample's innermost JavaScript or Wasm call is. It lets a view of any
// detail give the own time of lines without placing every caller.
struct OwnerFrame {
  FrameId frame = kNo<FrameId>;
  uint16_t depth = 0;     // Among the frame's inlined calls.
  bool is_stale = false;  // The engine had not yet stored the frame's position.
};

// A sample of the profile, with what the view has found out about it. A long recording has millions
// of these, so it points to the profile's row instead of repeating it.
struct ViewSample {
  const Sample* row = nullptr;
  PathId path{};  // Never the empty path.
  ThreadId thread{};
  FrameId owner_frame = kNo<FrameId>;  // With the next member and `owner_is_stale`: see owner().
  uint16_t owner_depth = 0;
  Category category = Category::kUnknown;
  bool owner_is_stale : 1 = false;
  bool callers_are_inferred : 1 = false;  // A GC sample, given the stack of the sample before it.
  bool takes_time : 1 = true;  // False if it is not busy, unless the filter asks for its state.

  Micros time() const { return row->time; }
  Amount amount() const { return takes_time ? row->amount : 0; }
  uint32_t ticks() const { return row->ticks; }
  Weight weight() const { return {amount(), ticks()}; }
  VmState state() const { return row->state; }
  StackId stack() const { return row->stack; }  // In the profile, for what a path leaves out.
  OwnerFrame owner() const { return {owner_frame, owner_depth, owner_is_stale}; }
};
static_assert(sizeof(Sample) + sizeof(ViewSample) <= 56, "docs/inputs.md states this figure");

class Sources;
struct Filter;

using PathTree = PrefixTree<PathId, LocationId>;

// The part of a profile that a filter selects, in the user's terms. Every output reads one.
// Its tables may hold rows that no sample uses.
struct View {
  const Profile* profile = nullptr;
  StringPool strings;                    // Names that the profile does not hold.
  std::shared_ptr<Sources> sources;      // Read it through view/places.h.
  std::shared_ptr<const Filter> filter;  // For events, which are not samples.
  Table<ViewFunctionId, ViewFunction> functions;
  Table<LocationId, Location> locations;
  PathTree paths;

  std::vector<ThreadId> threads;
  std::vector<ViewSample> samples;  // Thread by thread, each in the profile's order.
  // In the same order, the samples in the range that --focus, --ignore or --state dropped. They
  // count for nothing, but a stall must still be blamed on them.
  std::vector<ViewSample> left_out;
  PathId unsampled_path{};  // A marker, for time that no sample explains.
  TimeRange range;          // As asked for.
  Weight total;
  TimeBudget time;

  ViewFunctionId FunctionIdAt(PathId path) const { return locations[paths.label(path)].function; }
  const ViewFunction& FunctionAt(PathId path) const { return functions[FunctionIdAt(path)]; }

  // The innermost JavaScript or Wasm frame, which owns the time of what it calls; else the root.
  PathId OwnerOf(PathId path) const {
    while (path != PathTree::kRoot && !IsScripted(FunctionAt(path).kind)) path = paths.parent(path);
    return path;
  }
};

// A total order that does not depend on ids, for breaking ties.
bool NamedBefore(const ViewFunction& a, const ViewFunction& b);

}  // namespace tickscope::internal

#pragma once

#include <span>
#include <tuple>
#include <vector>

#include "base/hash_map.h"
#include "base/intern_map.h"
#include "source/source_reader.h"
#include "view/view.h"

namespace tickscope::internal {

// Maps the profile's frames to locations in the user's program, and adds those locations and their
// functions to the view that is being built. Each frame is mapped once.
class Locator {
 public:
  Locator(View& view, SourceReader& sources, Detail detail);

  // Returns the frame's locations, outermost first. There are several if calls were inlined into
  // it, and none if it is itself an inlined frame and --no-inline is on. The span is valid until
  // the next call.
  std::span<const LocationId> Locate(FrameId frame) {
    if (extents_[frame].begin == kNotLocated) AddExtent(frame);
    const Extent& extent = extents_[frame];
    return {extent.size == 1 ? &extent.only : pool_.data() + extent.begin, extent.size};
  }

  void Prefetch(FrameId frame) const { PrefetchMemory(&extents_[frame]); }

  // Returns the same location with its precision lowered from exact to approximate.
  LocationId Approximate(LocationId id);

  // Adds a location for a made-up function such as "(hidden)". `name` must outlive the view.
  LocationId Marker(std::string_view name);

 private:
  static constexpr uint32_t kNotLocated = UINT32_MAX;
  // The part of `pool_` that holds one frame's locations.
  struct Extent {
    uint32_t begin = kNotLocated;
    uint32_t size = 0;
    LocationId only{};  // A copy of the first, which spares most frames a look into the pool.
  };

  void AddExtent(FrameId id);
  ViewFunctionId InternFunction(SourceFunctionId id, Tier tier);
  LocationId InternLocation(const Location& location);
  LocationId AddLocation(const Location& location);

  View& view_;
  const Profile& profile_;
  SourceReader& sources_;
  Detail detail_;
  StringPool files_;
  HashMap<std::tuple<SourceFunctionId, Tier>, ViewFunctionId> tier_rows_;
  Table<FrameId, Extent> extents_;
  std::vector<LocationId> pool_;
  std::vector<SourceReader::Call> calls_;
  Table<ViewFunctionId, LocationId> plain_locations_;  // For a view without lines.
  // The file is left out of the key unless it differs from the function's.
  InternMap<std::tuple<ViewFunctionId, uint32_t, bool, Precision, StringId>, LocationId> locations_;
};

}  // namespace tickscope::internal

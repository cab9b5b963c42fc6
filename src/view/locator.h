#pragma once

#include <span>
#include <tuple>
#include <vector>

#include "base/hash_map.h"
#include "source/source_reader.h"
#include "view/view.h"

namespace tickscope::internal {

// Says where in the user's program a frame is, and adds those places to a view.
class Locator {
 public:
  Locator(View& view, SourceReader& sources, Detail detail);

  // The frame's locations, outermost first: several for inlined calls, and none for an inlined
  // frame that is not to be shown. The result lasts until the next call.
  std::span<const LocationId> Locate(FrameId frame) {
    if (extents_[frame].begin == kNotLocated) AddExtent(frame);
    return {pool_.data() + extents_[frame].begin, extents_[frame].size};
  }

  // The same place, but not to be trusted as exact.
  LocationId Approximate(LocationId id);

  LocationId Marker(std::string_view name);

 private:
  static constexpr uint32_t kNotLocated = UINT32_MAX;
  struct Extent {
    uint32_t begin = kNotLocated;
    uint32_t size = 0;
  };

  void AddExtent(FrameId id);
  ViewFunctionId InternFunction(SourceFunctionId id, Tier tier);
  LocationId InternLocation(const Location& location);

  View& view_;
  const Profile& profile_;
  SourceReader& sources_;
  Detail detail_;
  StringPool files_;
  HashMap<std::tuple<SourceFunctionId, Tier>, ViewFunctionId> tier_rows_;
  Table<FrameId, Extent> extents_;
  std::vector<LocationId> pool_;
  std::vector<SourceReader::Call> calls_;
  // The file is left out of the key unless it differs from the function's.
  HashMap<std::tuple<ViewFunctionId, uint32_t, bool, Precision, StringId>, LocationId> locations_;
};

}  // namespace tickscope::internal

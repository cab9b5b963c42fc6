#pragma once

#include <vector>

#include "base/text/json_reader.h"
#include "model/build/profile_builder.h"

namespace tickscope::internal {

// The frame for each entry of "shared.frames". The format does not say what kind of code a frame
// is, so that is judged from its name and file, unless tickscope wrote it down.
std::vector<FrameId> InternSpeedscopeFrames(Json frames, ProfileBuilder& builder);

}  // namespace tickscope::internal

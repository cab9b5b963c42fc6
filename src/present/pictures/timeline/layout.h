#pragma once

#include "analysis/timeline/timeline.h"
#include "present/pictures/timeline/scene.h"

namespace tickscope::internal {

// Lays a timeline out as a scene, with a panel for each of the busiest threads. The scene is higher
// than `height_px` only if labels would otherwise overlap. A height of 0 asks for one that suits
// the number of threads.
TimelineScene LayOutTimeline(const View& view, const Timeline& timeline, int width_px,
                             int height_px);

}  // namespace tickscope::internal

#pragma once

#include <span>

#include "analysis/timeline/timer_spans.h"
#include "present/pictures/timeline/scene.h"

namespace tickscope::internal {

inline constexpr double kPauseLabelPx = 14;

// Labels `pauses` within `room`, each as near the top of its impulse in `panel` as is free. No two
// labels overlap. A room as high as all of them together always has space.
void LabelPauses(std::span<const Pause> pauses, const ScenePanel& panel, Area room,
                 TimelineScene& scene);

}  // namespace tickscope::internal

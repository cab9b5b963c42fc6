#pragma once

#include <span>

#include "analysis/timeline/timer_spans.h"
#include "present/pictures/timeline/scene.h"

namespace tickscope::internal {

inline constexpr double kPauseLabelPx = 14;

// Places a label for each of `pauses` within `room`. A pause is drawn in `panel` as an impulse, a
// vertical line, and its label goes to the best free place near the top of that line. No two labels
// overlap. All of them fit if `room` is as high as all the labels together.
void LabelPauses(std::span<const Pause> pauses, const ScenePanel& panel, Area room,
                 TimelineScene& scene);

}  // namespace tickscope::internal

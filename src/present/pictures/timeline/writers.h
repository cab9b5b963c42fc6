#pragma once

#include "base/io/sink.h"
#include "present/pictures/timeline/scene.h"

namespace tickscope::internal {

// A picture that needs no script and no other file.
void WriteTimelineSvg(const TimelineScene& scene, Sink& out);

// A script for gnuplot 5 or later, with its data in milliseconds. It draws SVG on standard output
// unless a terminal for files has been set.
void WriteTimelineGnuplot(const TimelineScene& scene, Sink& out);

}  // namespace tickscope::internal

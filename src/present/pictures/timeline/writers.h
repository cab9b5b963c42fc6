#pragma once

#include "base/io/sink.h"
#include "present/pictures/timeline/scene.h"

// The two formats in which a timeline's scene can be drawn.

namespace tickscope::internal {

// Writes an SVG picture that needs no script and no other file.
void WriteTimelineSvg(const TimelineScene& scene, Sink& out);

// Writes a script for gnuplot 5 or later, with its data in milliseconds. The script draws SVG on
// standard output, unless the user has set a gnuplot terminal that writes files.
void WriteTimelineGnuplot(const TimelineScene& scene, Sink& out);

}  // namespace tickscope::internal

#pragma once

#include "source/maps/source_map.h"
#include "source/script_text.h"

namespace tickscope::internal {

// Whether `map` could have been made for `text`. A map holds no checksum, so this is a heuristic: a
// map of other code has segments that start past the ends of lines, or in the middle of words.
bool MapFits(const SourceMap& map, ScriptText& text);

}  // namespace tickscope::internal

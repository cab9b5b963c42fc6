#pragma once

#include "source/maps/source_map.h"
#include "source/script_text.h"

namespace tickscope::internal {

// Whether `map` can have been made for `text`. A map holds no checksum, but one for other code has
// segments that start beyond the ends of lines, or in the middle of words.
bool MapFits(const SourceMap& map, ScriptText& text);

}  // namespace tickscope::internal

#pragma once

#include "source/loaded_script.h"
#include "source/maps/source_map.h"

namespace tickscope::internal {

// Moves the map's generated positions to where its code lies in the script's text. That is the
// text's start, unless a loader wrapped the code in a function or block after the map was made.
void AlignMap(SourceMap& map, LoadedScript& script);

}  // namespace tickscope::internal

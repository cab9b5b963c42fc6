#pragma once

#include <string_view>

#include "import/cpuprofile/cpuprofile_data.h"
#include "import/origin.h"

namespace tickscope::internal {

// V8 collects a script once none of its functions is left, as happens to a module that only builds
// a table. A heap profile then has only the script's id. This gives such frames their places from
// the V8 log that has `loop_mark`, or else marks them and adds a note.
void PlaceCollectedScripts(CallFrames& frames, std::string_view loop_mark, const Origin& origin);

}  // namespace tickscope::internal

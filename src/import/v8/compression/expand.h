#pragma once

#include "base/io/input.h"

namespace tickscope::internal {

// If `input` is a log written with --compress-log (V8 1.2.8 to 3.0), makes it read as the plain
// log. A record that cannot be expanded comes out as a damaged line; one past a limit throws Error.
void ExpandIfCompressedLog(Input& input);

}  // namespace tickscope::internal

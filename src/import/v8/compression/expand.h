#pragma once

#include "base/io/input.h"

// Reads V8's own log compression of 2009.

namespace tickscope::internal {

// If `input` is a log written with --compress-log (V8 1.2.8 to 3.0), makes it read as the plain
// log. A record that cannot be expanded comes out as a damaged line; one past a limit throws Error.
void ExpandIfCompressedLog(Input& input);

}  // namespace tickscope::internal

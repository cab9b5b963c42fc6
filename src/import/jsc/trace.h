#pragma once

#include "base/text/json_reader.h"
#include "import/origin.h"
#include "model/profile.h"

// Reads the JSON stack traces of JavaScriptCore's sampling profiler.

namespace tickscope::internal {

// Accepts the traces alone, or inside the result of bun:jsc's profile().
bool IsJscTraces(Json root);

// The hash of each code block is stored as its code's `label.sfi_name`, by which its listing is
// found later. Throws Error past a limit.
Profile ImportJscTraces(Json root, const Origin& origin);

}  // namespace tickscope::internal

#pragma once

#include "base/text/json_reader.h"
#include "import/origin.h"
#include "model/profile.h"

namespace tickscope::internal {

// The stack traces of JavaScriptCore's sampling profiler, alone or inside the result of bun:jsc's
// profile().
bool IsJscTraces(Json root);

// A block's hash becomes its code's `label.sfi_name`, by which a listing is joined to it.
Profile ImportJscTraces(Json root, const Origin& origin);

}  // namespace tickscope::internal

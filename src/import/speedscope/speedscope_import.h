#pragma once

#include "base/text/json_reader.h"
#include "import/origin.h"
#include "model/profile.h"

// Reads speedscope's own JSON, which many profilers and `tickscope export` write.

namespace tickscope::internal {

bool IsSpeedscope(Json root);

// Throws Error if the file cannot be used.
Profile ImportSpeedscope(Json root, const Origin& origin);

}  // namespace tickscope::internal

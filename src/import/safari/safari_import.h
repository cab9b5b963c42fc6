#pragma once

#include "base/text/json_reader.h"
#include "import/origin.h"
#include "model/profile.h"

// Reads a timeline recording that was exported from Safari's Web Inspector.

namespace tickscope::internal {

bool IsSafariRecording(Json root);

// Throws Error if the file cannot be used.
Profile ImportSafariRecording(Json root, const Origin& origin);

}  // namespace tickscope::internal

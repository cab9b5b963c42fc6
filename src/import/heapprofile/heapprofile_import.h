#pragma once

#include "base/text/json_reader.h"
#include "import/origin.h"
#include "model/profile.h"

// Reads V8's sampling heap profiles, which `node --heap-prof` and DevTools' allocation sampling
// write.

namespace tickscope::internal {

bool IsHeapprofile(Json root);

// Throws Error if the file cannot be used.
Profile ImportHeapprofile(Json root, const Origin& origin);

}  // namespace tickscope::internal

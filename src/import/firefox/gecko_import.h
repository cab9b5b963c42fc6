#pragma once

#include "base/text/json_reader.h"
#include "import/origin.h"
#include "model/profile.h"

// Reads a profile as Firefox itself writes it, in the Gecko format. Its tables are lists of rows.

namespace tickscope::internal {

bool IsGeckoProfile(Json root);

// Throws Error if the file cannot be used.
Profile ImportGeckoProfile(Json root, const Origin& origin);

}  // namespace tickscope::internal

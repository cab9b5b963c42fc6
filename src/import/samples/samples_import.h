#pragma once

#include "base/io/input.h"
#include "import/origin.h"
#include "model/profile.h"

namespace tickscope::internal {

// Reads the sample file of one thread, as `tickscope attach` writes it.
Profile ImportSampleFile(Input& input, const Origin& origin);

}  // namespace tickscope::internal

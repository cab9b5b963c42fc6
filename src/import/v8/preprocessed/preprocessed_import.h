#pragma once

#include "base/text/json_reader.h"
#include "import/origin.h"
#include "model/profile.h"

// Reads the JSON into which `node --prof-process --preprocess` turns a V8 log.

namespace tickscope::internal {

bool IsPreprocessed(Json root);

// Throws Error if the file cannot be used. Memory is in proportion to the file's size.
Profile ImportPreprocessed(Json root, const Origin& origin);

}  // namespace tickscope::internal

#pragma once

#include <string>

#include "analysis/places.h"
#include "text/json_fields.h"
#include "text/style.h"

namespace tickscope::internal {

// "src/cart.ts:88:14"; without a line, the function's place.
std::string ShortSite(const SourcePlace& place, const TextStyle& style);

// name, file, line, column and category.
void WriteSiteFields(const SourcePlace& place, JsonOutput& json);

}  // namespace tickscope::internal

#pragma once

#include <string>

#include "present/tables/json_fields.h"
#include "present/tables/style.h"
#include "source/source_reader.h"

namespace tickscope::internal {

// "src/cart.ts:88:14"; without a line, the function's place.
std::string ShortSite(const SourcePlace& place, const TextStyle& style);

// name, file, line, column and category.
void WriteSiteFields(const SourcePlace& place, JsonOutput& json);

}  // namespace tickscope::internal

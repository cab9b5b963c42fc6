#pragma once

#include <string_view>

#include "analysis/filter.h"
#include "cli/arguments.h"
#include "v8log/scan/pipeline.h"

namespace tickscope::internal {

// "A,B", where either may be empty or "auto".
TimeRange ParseRange(std::string_view text);

// All of the filter but its range, which `report` reads in its own way.
Filter FilterWithoutRange(const Arguments& arguments);

Filter FilterFrom(const Arguments& arguments);
ScanOptions ScanOptionsFrom(const Arguments& arguments);

}  // namespace tickscope::internal

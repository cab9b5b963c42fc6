#pragma once

#include <string_view>

#include "cli/arguments.h"
#include "import/v8/scan/pipeline.h"
#include "source/source_options.h"
#include "symbols/symbol_source.h"
#include "view/filter.h"

namespace tickscope::internal {

// "A,B", where either may be empty or "auto".
TimeRange ParseRange(std::string_view text);

// All of the filter but its range, which `report` reads in its own way.
Filter FilterWithoutRange(const Arguments& arguments);

Filter FilterFrom(const Arguments& arguments);
SourceOptions SourceOptionsFrom(const Arguments& arguments);
BinarySearchPaths BinarySearchPathsFrom(const Arguments& arguments);

ScanOptions ScanOptionsFrom(const Arguments& arguments);

MeasureChoice MeasureChoiceFrom(const Arguments& arguments);

// The given options that decide what a command sees, each after a space and quoted for a shell.
std::string SelectingOptionsOf(const Arguments& arguments);
// Only those of them that drop or change samples and frames.
std::string FilterOptionsOf(const Arguments& arguments);

}  // namespace tickscope::internal

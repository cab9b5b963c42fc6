#pragma once

#include <string_view>

#include "cli/arguments.h"

// Options of the commands that draw pictures.

namespace tickscope::internal {

// The value of a size option such as --width, or `fallback` if it is not given. Throws UsageError
// if it is below `least` or above 32,000.
int PixelsFrom(const Arguments& arguments, std::string_view option, int least, int fallback);

// The ending of the --output file's name, in lower case and with its dot; empty if there is none.
std::string OutputEnding(const Arguments& arguments);

}  // namespace tickscope::internal

#pragma once

#include <string_view>

#include "cli/arguments.h"

namespace tickscope::internal {

// The value of a size option, or `fallback`. Throws UsageError if no picture could have it.
int PixelsFrom(const Arguments& arguments, std::string_view option, int least, int fallback);

// The ending of the --output file's name, in lower case and with its dot; empty if there is none.
std::string OutputEnding(const Arguments& arguments);

}  // namespace tickscope::internal

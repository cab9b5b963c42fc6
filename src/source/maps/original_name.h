#pragma once

#include <string>
#include <string_view>

#include "source/maps/source_map.h"

namespace tickscope::internal {

// Returns the name that a function had before it was minified, or the engine's `name` for it if the
// map does not say. `position` is where the engine places the function: at the start of its
// parameters in the generated code. `line_units` is that generated line as OneBytePerUnit() returns
// it, or empty if the text is unknown.
std::string OriginalName(const SourceMap& map, std::string_view name, LineColumn position,
                         std::string_view line_units);

// Whether a JavaScript token could start at `index` of a line from OneBytePerUnit().
bool StartsToken(std::string_view line_units, size_t index);

// The ASCII name in "function name(", if `index` is at that bracket; otherwise empty.
std::string_view NameBeforeParameters(std::string_view line_units, size_t index);

}  // namespace tickscope::internal

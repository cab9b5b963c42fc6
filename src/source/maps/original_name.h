#pragma once

#include <string>
#include <string_view>

#include "source/maps/source_map.h"

namespace tickscope::internal {

// What the function that the engine calls `name` was called before it was minified; `name` itself
// if the map does not say. Engines place a function at its parameters, which start at `position`.
// `line_units` is that generated line from OneBytePerUnit(), or empty if the text cannot be had.
std::string OriginalName(const SourceMap& map, std::string_view name, LineColumn position,
                         std::string_view line_units);

// Whether a token of JavaScript can start at `index` of such a line.
bool StartsToken(std::string_view line_units, size_t index);

// The ASCII name in "function name(", if `index` is at that bracket; otherwise empty.
std::string_view NameBeforeParameters(std::string_view line_units, size_t index);

}  // namespace tickscope::internal

#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/io/input.h"
#include "import/origin.h"

namespace tickscope::internal {

// Streams a text whose lines end in LF, CRLF or CR, and gives each with its number, from 1. A line
// may still end in its CR. If compressed data is cut short, the last line is dropped, because it
// may have lost its end. Throws Error if a line is too long.
void ForEachLine(Input& input, const Origin& origin,
                 const std::function<void(std::string_view line, uint64_t number)>& take);

inline std::string PlaceOfLine(uint64_t number) { return "line " + std::to_string(number); }

}  // namespace tickscope::internal

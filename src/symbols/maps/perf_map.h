#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/io/sink.h"
#include "symbols/symbol_collector.h"
#include "symbols/symbol_source.h"

// Reads and writes perf maps, the plain list of symbols that Linux's perf uses for generated code.

namespace tickscope::internal {

// Reads lines of `START SIZE name`, with the numbers in hex. The names point into `text`. Throws
// Error, with `file_name` and the line, at any other line that is not blank.
std::vector<RawSymbol> ParsePerfMap(std::string_view text, std::string_view file_name);

// Control characters in names are written as visible escapes, so a symbol is always one line.
void WritePerfMap(std::span<const Symbol> symbols, Sink& out);

}  // namespace tickscope::internal

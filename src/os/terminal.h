#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

// Facts about the terminal, and output for diagnostics.

namespace tickscope::internal {

enum class Stream : uint8_t { kOutput = 1, kError = 2 };

// Whether an output is a terminal. "-" stands for standard output.
bool NamesTerminal(const std::string& path);

// Whether the stream is a terminal that obeys escape sequences.
bool IsCapableTerminal(Stream stream);

// The width in columns; 0 if the stream is not a terminal, or its width is not known.
size_t TerminalWidth(Stream stream);

// Writes at once, and never fails: there would be nowhere to report it.
void WriteToStandardError(std::string_view text);

}  // namespace tickscope::internal

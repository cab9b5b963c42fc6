#pragma once

#include <cstdint>
#include <string_view>

#include "symbols/symbol_collector.h"
#include "symbols/symbol_source.h"

// Reads the symbols of PE files, the .exe and .dll files of Windows.

namespace tickscope::internal {

bool IsPe(std::string_view file);

// The time at which the file was linked, which its map also gives. Throws Error if the file is
// damaged.
uint32_t PeTimestamp(std::string_view file);

// Adds the functions that the file exports. V8 logs the range of the whole image; returns false,
// and adds nothing, if that has another size. Throws Error if the file is damaged.
bool ReadPe(std::string_view file, const LoadedModule& module, SymbolCollector& out);

}  // namespace tickscope::internal

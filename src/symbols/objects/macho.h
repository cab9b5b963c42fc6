#pragma once

#include <string_view>

#include "symbols/symbol_collector.h"
#include "symbols/symbol_source.h"

// Reads the symbols of Mach-O files, the binaries of macOS. A fat file holds one slice for each
// processor, and the slide is the distance from the linked address to the loaded one.

namespace tickscope::internal {

bool IsMachO(std::string_view file);

// Adds the symbols in the __text section of a thin file, or of the slice of a fat file that fits.
// V8 logs that section's range with the slide added, and from V8 5.4 the slide too. Returns false,
// and adds nothing, if no slice fits. Throws Error if the file is damaged.
bool ReadMachO(std::string_view file, const LoadedModule& module, SymbolCollector& out);

}  // namespace tickscope::internal

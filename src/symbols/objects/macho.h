#pragma once

#include <string_view>

#include "symbols/symbol_collector.h"
#include "symbols/symbol_source.h"

namespace tickscope::internal {

bool IsMachO(std::string_view file);

// Adds the symbols in the __text section of a thin file, or of the slice of a fat file that fits.
// V8 logs that section's range with the slide added, and from 5.4 the slide too. Returns false, and
// adds nothing, if no slice fits. Throws Error if the file is damaged.
bool ReadMachO(std::string_view file, const LoadedModule& module, SymbolCollector& out);

}  // namespace tickscope::internal

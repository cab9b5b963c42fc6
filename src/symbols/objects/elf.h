#pragma once

#include <functional>
#include <string_view>

#include "symbols/symbol_collector.h"
#include "symbols/symbol_source.h"

namespace tickscope::internal {

// Given a build id in hex, returns the bytes of the debug file that is kept under it, or none.
using DebugFileLookup = std::function<std::string_view(std::string_view build_id)>;

bool IsElf(std::string_view file);

// Adds the sized symbols in the file's code. A stripped file takes them from a debug file with the
// same build id, or else has only its dynamic ones. Returns false, and adds nothing, if the file
// does not fit the module's mappings. Throws Error if it is damaged.
bool ReadElf(std::string_view file, const LoadedModule& module,
             const DebugFileLookup& find_debug_file, SymbolCollector& out);

}  // namespace tickscope::internal

#pragma once

#include <functional>
#include <string_view>

#include "symbols/symbol_collector.h"
#include "symbols/symbol_source.h"

// Reads the symbols of ELF files, the binaries of Linux and Android.

namespace tickscope::internal {

// Given a build id in hex, returns the bytes of the debug file that is kept under it, or none.
using DebugFileLookup = std::function<std::string_view(std::string_view build_id)>;

bool IsElf(std::string_view file);

// Adds the symbols that lie in the file's code and have a size. For a stripped file they come from
// a debug file with the same build id, or else only from the dynamic symbol table. Returns false,
// and adds nothing, if the file does not fit the module's mappings. Throws Error if it is damaged.
bool ReadElf(std::string_view file, const LoadedModule& module,
             const DebugFileLookup& find_debug_file, SymbolCollector& out);

}  // namespace tickscope::internal

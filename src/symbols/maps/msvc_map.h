#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "symbols/symbol_collector.h"
#include "symbols/symbol_source.h"

// Reads the map files that Microsoft's linker writes with `link /map`.

namespace tickscope::internal {

// The views point into the text that was parsed.
struct MsvcMap {
  std::string_view module_name;  // Without an extension. May be empty.
  std::optional<uint32_t> timestamp;
  uint64_t min_image_size = 0;
  std::vector<RawSymbol> functions;  // Their starts are offsets from the start of the image.
};

bool IsMsvcMap(std::string_view text);

// Throws Error, with `file_name` and the line, at a symbol that cannot be read.
MsvcMap ParseMsvcMap(std::string_view text, std::string_view file_name);

// Whether the module is large enough to be the one that the map describes.
bool MsvcMapFits(const MsvcMap& map, const LoadedModule& module);

// Adds the functions, moved to where the module was loaded. Returns false, and adds nothing, if the
// map does not fit.
bool AddMsvcFunctions(const MsvcMap& map, const LoadedModule& module, SymbolCollector& out);

}  // namespace tickscope::internal

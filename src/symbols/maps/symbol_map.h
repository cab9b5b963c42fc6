#pragma once

#include <memory>
#include <string>

#include "symbols/symbol_source.h"

// The symbol sources behind --symbols, which take all names from one perf map or MSVC map.

namespace tickscope::internal {

// Does what OpenSymbolMap() does, for a file that has been read. `text` has no byte order mark.
std::unique_ptr<SymbolSource> ParseSymbolMap(std::string text, const std::string& path,
                                             IsolatedRunner run_isolated = {});

}  // namespace tickscope::internal

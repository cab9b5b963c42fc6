#pragma once

#include <memory>
#include <string>

#include "symbols/symbol_source.h"

namespace tickscope::internal {

// OpenSymbolMap() for a file that has been read.
std::unique_ptr<SymbolSource> ParseSymbolMap(std::string text, const std::string& path);

}  // namespace tickscope::internal

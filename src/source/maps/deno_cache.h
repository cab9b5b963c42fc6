#pragma once

#include <string>
#include <string_view>

#include "base/io/files.h"

// Deno runs transpiled code under the original's name, with the source map removed. The copy of
// that code in Deno's cache still has the map inline.

namespace tickscope::internal {

// Whether the name ends like that of a TypeScript or JSX file. A server may also declare the
// language of a module whose name does not show it.
bool HasEndingThatDenoTranspiles(std::string_view url);

// Where this machine's Deno keeps the transpiled code of a module with a file: or a web URL.
std::string PathInDenosCache(std::string_view url, const Files& files);

}  // namespace tickscope::internal

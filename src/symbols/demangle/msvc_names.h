#pragma once

#include <optional>
#include <string>
#include <string_view>

// Demangles the C++ names of Microsoft's compiler, which calls them decorated names.

namespace tickscope::internal {

// The qualified name in an MSVC decoration, without its types: "?Get@Map@v8@@QAEHXZ" gives
// "v8::Map::Get". Gives nothing for templates, operators, and names that are not decorated.
std::optional<std::string> UndecorateMsvc(std::string_view name);

}  // namespace tickscope::internal

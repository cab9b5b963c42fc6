#pragma once

#include <optional>
#include <string>
#include <string_view>

// Demangles the names of Rust functions, as found in Deno and in native addons.

namespace tickscope::internal {

// Reads a name in Rust's legacy scheme, which looks like C++ but ends in a hash and has escapes of
// its own. As `nm -C` does, drops the hash and any `.suffix`. Gives nothing for other names.
std::optional<std::string> DemangleRust(std::string_view name);

}  // namespace tickscope::internal

#pragma once

#include <optional>
#include <string>
#include <string_view>

// The ways in which compilers mangle names. Each has a file of its own, such as rust_names.cc.

namespace tickscope::internal {

// Demangles the C++ names of GCC and Clang, which follow the Itanium ABI. The standard library's
// demangler gives the text that `nm -C` does, but does not limit its work. A mangled name can refer
// back to its own earlier parts, so that 300 bytes stand for terabytes of text.

bool IsItaniumName(std::string_view name);

// Whether the name has too few back references to grow out of hand. Nearly all real names do.
bool IsCheapToDemangle(std::string_view name);

// Keeps an `@version` suffix, and returns `name` itself if it is not valid. Unless the name is
// cheap, this may never return, and must be run in isolation.
std::string DemangleItanium(std::string_view name);

// Demangles the C++ names of Microsoft's compiler, which calls them decorated names.

// The qualified name in an MSVC decoration, without its types: "?Get@Map@v8@@QAEHXZ" gives
// "v8::Map::Get". Gives nothing for templates, operators, and names that are not decorated.
std::optional<std::string> UndecorateMsvc(std::string_view name);

// Demangles the names of Rust functions, as found in Deno and in native addons.

// Reads a name in Rust's legacy scheme, which looks like C++ but ends in a hash and has escapes of
// its own. As `nm -C` does, drops the hash and any `.suffix`. Gives nothing for other names.
std::optional<std::string> DemangleRust(std::string_view name);

}  // namespace tickscope::internal

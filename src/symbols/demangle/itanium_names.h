#pragma once

#include <string>
#include <string_view>

// Demangles the C++ names of GCC and Clang, which follow the Itanium ABI. The standard library's
// demangler gives the text that `nm -C` does, but does not limit its work. A mangled name can refer
// back to its own earlier parts, so that 300 bytes stand for terabytes of text.

namespace tickscope::internal {

bool IsItaniumName(std::string_view name);

// Whether the name has too few back references to grow out of hand. Nearly all real names do.
bool IsCheapToDemangle(std::string_view name);

// Keeps an `@version` suffix, and returns `name` itself if it is not valid. Unless the name is
// cheap, this may never return, and must be run in isolation.
std::string DemangleItanium(std::string_view name);

}  // namespace tickscope::internal

#pragma once

#include <string>
#include <string_view>

// The C++ names of GCC and Clang. The standard library's demangler gives the text that `nm -C`
// does, but has no limits: a name of 300 bytes can refer back to itself until it stands for
// terabytes.

namespace tickscope::internal {

bool IsItaniumName(std::string_view name);

// Whether the name has too few back references to grow out of hand. Nearly all real names do.
bool IsCheapToDemangle(std::string_view name);

// Keeps an `@version` suffix, and returns `name` itself if it is not valid. Unless the name is
// cheap, this may never return, and must be run in isolation.
std::string DemangleItanium(std::string_view name);

}  // namespace tickscope::internal

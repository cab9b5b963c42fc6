#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The C++ names of GCC and Clang. The standard library's demangler gives the text that `nm -C`
// does, but has no limits: a name of 300 bytes can refer back to itself until it stands for
// terabytes.

namespace tickscope::internal {

inline constexpr size_t kMaxDemangledBytes = size_t{256} << 10;

bool IsItaniumName(std::string_view name);

// Whether the name has too few back references to grow out of hand. Nearly all real names do.
bool IsCheapToDemangle(std::string_view name);

// Keeps an `@version` suffix. Returns `name` if it is not valid. Only for cheap names.
std::string DemangleItanium(std::string_view name);

// Demangles any names, in a forked process that is stopped at one that takes too long or grows
// past kMaxDemangledBytes. Returns the results that came before that one.
std::vector<std::string> DemangleInChildProcess(std::span<const std::string_view> names);

}  // namespace tickscope::internal

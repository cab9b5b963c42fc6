#pragma once

#include <cerrno>
#include <system_error>

namespace tickscope::internal {

// The current `errno`. Only this layer calls it: its headers hand the other layers an error code or
// throw Error.
inline std::error_code LastError() { return {errno, std::generic_category()}; }

}  // namespace tickscope::internal

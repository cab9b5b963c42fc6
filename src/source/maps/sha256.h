#pragma once

#include <string>
#include <string_view>

namespace tickscope::internal {

// The SHA-256 digest (FIPS 180-4) in lower-case hex. It serves to find files that another tool has
// named by their digest, and is written for short texts.
std::string Sha256Hex(std::string_view text);

}  // namespace tickscope::internal

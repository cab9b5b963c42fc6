#pragma once

#include <string>
#include <string_view>

namespace tickscope::internal {

// Returns the name that a script gives itself with a `//# sourceURL=` comment, or an empty string.
// As in V8, the comment may be anywhere, the last one counts, and the same words inside a string
// or template literal do not. `is_escaped` says that `text` has the escapes of a V8 log.
std::string DeclaredScriptName(std::string_view text, bool is_escaped);

}  // namespace tickscope::internal

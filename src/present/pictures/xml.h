#pragma once

#include <string>
#include <string_view>

namespace tickscope::internal {

// Makes any bytes safe as the text of an XML or HTML element, or of an attribute in either kind of
// quotes. Control characters become visible escapes, as they do in the terminal, and characters
// that XML forbids become U+FFFD.
std::string EscapeXml(std::string_view text);

}  // namespace tickscope::internal

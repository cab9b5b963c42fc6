#pragma once

#include <string>
#include <string_view>

namespace tickscope::internal {

// Any bytes as the text of an XML or HTML element, or of an attribute in either kind of quotes.
// Controls become visible escapes, as in the terminal, and what XML forbids becomes U+FFFD.
std::string EscapeXml(std::string_view text);

}  // namespace tickscope::internal

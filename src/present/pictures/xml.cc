#include "present/pictures/xml.h"

#include "base/text/unicode.h"

namespace tickscope::internal {

std::string EscapeXml(std::string_view text) {
  const std::string printable = Printable(text);
  std::string escaped;
  for (std::string_view rest = printable; !rest.empty();) {
    switch (const char32_t c = TakeCodePoint(rest)) {
      case '&':
        escaped += "&amp;";
        break;
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      case '"':
        escaped += "&quot;";
        break;
      case '\'':
        escaped += "&#39;";
        break;
      default:
        AppendUtf8(c == 0xfffe || c == 0xffff ? kReplacementCharacter : c, escaped);
    }
  }
  return escaped;
}

}  // namespace tickscope::internal

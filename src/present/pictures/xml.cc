#include "present/pictures/xml.h"

#include <array>

#include "base/text/unicode.h"

namespace tickscope::internal {

std::string EscapeXml(std::string_view text) {
  constexpr std::string_view kSpecial = "&<>\"'";
  constexpr std::array<std::string_view, 5> kEntities = {"&amp;", "&lt;", "&gt;", "&quot;",
                                                         "&#39;"};
  const std::string printable = Printable(text);
  std::string escaped;
  for (std::string_view rest = printable; !rest.empty();) {
    const size_t special = kSpecial.find(rest.front());
    const char32_t c = TakeCodePoint(rest);
    if (special != std::string_view::npos) {
      escaped += kEntities[special];
    } else {
      AppendUtf8(c == 0xfffe || c == 0xffff ? kReplacementCharacter : c, escaped);
    }
  }
  return escaped;
}

}  // namespace tickscope::internal

#include "present/tables/style.h"

#include <array>

namespace tickscope::internal {

std::string TextStyle::Paint(std::string_view text, Ink ink) const {
  constexpr std::array<std::string_view, 6> kCodes = {"", "1", "2", "1;36", "35", "33"};
  if (!color || ink == Ink::kPlain || text.empty()) return std::string(text);
  return std::string("\x1b[").append(kCodes[Index(ink)]).append("m").append(text).append("\x1b[0m");
}

Ink InkOf(Category category) {
  if (category == Category::kApp) return Ink::kApp;
  return category == Category::kDependency ? Ink::kDependency : Ink::kPlain;
}

}  // namespace tickscope::internal

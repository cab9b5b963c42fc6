#include "base/text/unicode.h"

#include <fmt/core.h>

namespace tickscope::internal {
namespace {

constexpr bool Within(char32_t c, char32_t first, char32_t last) { return c >= first && c <= last; }

size_t ColumnsOf(char32_t c) {
  if (c < 0x300) return 1;
  if (c < 0x370 || Within(c, 0x200b, 0x200d) || Within(c, 0xfe00, 0xfe0f)) return 0;
  const bool wide = Within(c, 0x1100, 0x115f) || Within(c, 0x2e80, 0xa4cf) ||
                    Within(c, 0xac00, 0xd7a3) || Within(c, 0xf900, 0xfaff) ||
                    Within(c, 0xfe30, 0xfe6f) || Within(c, 0xff00, 0xff60) ||
                    Within(c, 0x1f300, 0x1faff) || Within(c, 0x20000, 0x3fffd);
  return wide ? 2 : 1;
}

}  // namespace

void AppendUtf8(char32_t code_point, std::string& out) {
  if (code_point > 0x10ffff || Within(code_point, 0xd800, 0xdfff))
    code_point = kReplacementCharacter;
  if (code_point < 0x80) {
    out += static_cast<char>(code_point);
    return;
  }
  const int trailing = code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
  out += static_cast<char>((0xff80 >> trailing) | (code_point >> (6 * trailing)));
  for (int shift = 6 * (trailing - 1); shift >= 0; shift -= 6) {
    out += static_cast<char>(0x80 | ((code_point >> shift) & 0x3f));
  }
}

char32_t TakeCodePoint(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  const size_t trailing = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < trailing) return kReplacementCharacter;
  char32_t value = lead & (0x3f >> trailing);
  for (size_t i = 0; i < trailing; ++i) {
    if ((text[i] & 0xc0) != 0x80) return kReplacementCharacter;
    value = value << 6 | (text[i] & 0x3f);
  }
  const char32_t smallest = trailing == 1 ? 0x80 : trailing == 2 ? 0x800 : 0x10000;
  if (!Within(value, smallest, 0x10ffff) || Within(value, 0xd800, 0xdfff))
    return kReplacementCharacter;
  text.remove_prefix(trailing);
  return value;
}

std::string ValidUtf8(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) AppendUtf8(TakeCodePoint(text), out);
  return out;
}

std::string Printable(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    size_t plain = 0;
    while (plain < text.size() && text[plain] >= 0x20 && text[plain] < 0x7f) ++plain;
    out.append(text.substr(0, plain));
    text.remove_prefix(plain);
    if (text.empty()) break;
    const char32_t c = TakeCodePoint(text);
    if (c == '\n') {
      out += "\\n";
    } else if (c < 0x20 || Within(c, 0x7f, 0x9f)) {
      out += fmt::format("\\x{:02x}", uint32_t{c});
    } else if (Within(c, 0x2028, 0x202e) || Within(c, 0x2066, 0x2069)) {
      out += fmt::format("\\u{:04x}", uint32_t{c});
    } else {
      AppendUtf8(c, out);
    }
  }
  return out;
}

size_t DisplayWidth(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) width += ColumnsOf(TakeCodePoint(text));
  return width;
}

std::string ClipEnd(std::string_view text, size_t width) {
  if (DisplayWidth(text) <= width) return std::string(text);
  std::string out;
  for (size_t used = 1; !text.empty();) {
    const char32_t c = TakeCodePoint(text);
    used += ColumnsOf(c);
    if (used > width) break;
    AppendUtf8(c, out);
  }
  return out + "…";
}

std::string ClipStart(std::string_view text, size_t width) {
  size_t used = DisplayWidth(text);
  if (used <= width) return std::string(text);
  while (!text.empty() && used + 1 > width) used -= ColumnsOf(TakeCodePoint(text));
  return "…" + std::string(text);
}

}  // namespace tickscope::internal

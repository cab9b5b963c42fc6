#include "base/text/unicode.h"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>
#include <utf8proc.h>

namespace tickscope::internal {
namespace {

constexpr bool Within(char32_t c, char32_t first, char32_t last) { return c >= first && c <= last; }

size_t ColumnsOf(char32_t c) { return utf8proc_charwidth(static_cast<int32_t>(c)); }

}  // namespace

void AppendUtf8(std::u16string_view units, std::string& out) {
  for (size_t i = 0; i < units.size(); ++i) {
    if (units[i] < 0x80) {
      out += static_cast<char>(units[i]);
    } else if (IsHighSurrogate(units[i]) && i + 1 < units.size() && IsLowSurrogate(units[i + 1])) {
      AppendUtf8(JoinSurrogates(units[i], units[i + 1]), out);
      ++i;
    } else {
      AppendUtf8(units[i], out);
    }
  }
}

void AppendUtf8(char32_t code_point, std::string& out) {
  const bool is_valid = utf8proc_codepoint_valid(static_cast<int32_t>(code_point));
  utf8::append(is_valid ? code_point : kReplacementCharacter, out);
}

char32_t TakeCodePoint(std::string_view& text) {
  int32_t code_point = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()),
                                       std::ssize(text), &code_point);
  text.remove_prefix(length > 0 ? length : 1);
  return length > 0 ? code_point : kReplacementCharacter;
}

std::string ValidUtf8(std::string_view text) { return utf8::replace_invalid(text); }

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

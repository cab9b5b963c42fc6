#include "model/logged_text.h"

#include <optional>

#include "base/text/strings.h"
#include "base/text/unicode.h"

namespace tickscope::internal {
namespace {

// Takes `prefix` and `digits` hex digits from the start of `text`.
std::optional<char32_t> TakeHexEscape(std::string_view& text, std::string_view prefix,
                                      size_t digits) {
  if (!text.starts_with(prefix) || text.size() < prefix.size() + digits) return std::nullopt;
  const auto value = ParseHex(text.substr(prefix.size(), digits));
  if (value) text.remove_prefix(prefix.size() + digits);
  return value;
}

std::optional<char32_t> TakeEscape(std::string_view& text, Escapes escapes) {
  if (escapes == Escapes::kWindowsPath) {
    if (ConsumePrefix(text, "\\x2C")) return ',';
    if (!text.starts_with("\\u") && !text.starts_with("\\xffffff")) return std::nullopt;
  }
  if (ConsumePrefix(text, "\\n")) return '\n';
  if (escapes == Escapes::kSingleBackslash || escapes == Escapes::kWindowsPath) {
    if (const auto sign_extended = TakeHexEscape(text, "\\xffffff", 2)) return sign_extended;
  } else if (ConsumePrefix(text, "\\\\")) {
    return '\\';
  }
  if (escapes == Escapes::kQuoted) {
    if (ConsumePrefix(text, "\\,")) return ',';
    if (ConsumePrefix(text, "\\\"") || ConsumePrefix(text, "\"\"")) return '"';
  }
  if (const auto latin1 = TakeHexEscape(text, "\\x", 2)) return latin1;
  const auto unit = TakeHexEscape(text, "\\u", 4);
  if (!unit || !IsHighSurrogate(*unit)) return unit;
  std::string_view rest = text;
  const auto low = TakeHexEscape(rest, "\\u", 4);
  if (!low || !IsLowSurrogate(*low)) return unit;
  text = rest;
  return JoinSurrogates(*unit, *low);
}

}  // namespace

std::string Unescape(std::string_view text, Escapes escapes) {
  std::string out;
  out.reserve(text.size());
  while (true) {
    const size_t plain = escapes == Escapes::kQuoted ? text.find_first_of("\\\"") : text.find('\\');
    out.append(text.substr(0, plain));
    if (plain == std::string_view::npos) return out;
    text.remove_prefix(plain);
    if (const auto character = TakeEscape(text, escapes)) {
      AppendUtf8(*character, out);
    } else {
      out += text.front();
      text.remove_prefix(1);
    }
  }
}

std::string Latin1AsUtf8(std::string_view text) {
  std::string bytes;
  for (std::string_view rest = text; !rest.empty();) {
    const char32_t character = TakeCodePoint(rest);
    if (character > 0xff) return std::string(text);
    bytes += static_cast<char>(character);
  }
  return ValidUtf8(bytes) == bytes ? bytes : std::string(text);
}

}  // namespace tickscope::internal

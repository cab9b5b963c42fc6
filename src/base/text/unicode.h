#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tickscope::internal {

inline constexpr char32_t kReplacementCharacter = 0xfffd;
inline constexpr std::string_view kByteOrderMark = "\ufeff";

constexpr std::string_view WithoutByteOrderMark(std::string_view text) {
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

constexpr bool IsHighSurrogate(char32_t unit) { return unit >= 0xd800 && unit < 0xdc00; }
constexpr bool IsLowSurrogate(char32_t unit) { return unit >= 0xdc00 && unit < 0xe000; }
constexpr char32_t JoinSurrogates(char32_t high, char32_t low) {
  return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

// Surrogates and values beyond Unicode become U+FFFD.
void AppendUtf8(char32_t code_point, std::string& out);
void AppendUtf8(std::u16string_view units, std::string& out);

// Removes one character from non-empty `text`. An invalid byte is taken alone, as U+FFFD.
char32_t TakeCodePoint(std::string_view& text);

// `text` with every invalid sequence replaced by U+FFFD.
std::string ValidUtf8(std::string_view text);

// `text` made safe for a terminal: controls and direction overrides become visible escapes.
std::string Printable(std::string_view text);

// Terminal columns that printable text takes: two for wide characters, none for combining ones.
size_t DisplayWidth(std::string_view text);

// Cut printable text to `width` columns, with an ellipsis where something was removed.
std::string ClipEnd(std::string_view text, size_t width);
std::string ClipStart(std::string_view text, size_t width);

}  // namespace tickscope::internal

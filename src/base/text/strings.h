#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

namespace tickscope::internal {

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

constexpr bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

constexpr bool StartsWithOneOf(std::string_view text,
                               std::initializer_list<std::string_view> starts) {
  for (const std::string_view start : starts) {
    if (text.starts_with(start)) return true;
  }
  return false;
}

// Removes `prefix` from `text` if it is there, and says whether it was.
constexpr bool ConsumePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Returns the text before the first `separator`, or all of it, and moves `text` past both.
constexpr std::string_view TakeUntil(std::string_view& text, char separator) {
  const size_t at = text.find(separator);
  const std::string_view head = text.substr(0, at);
  text.remove_prefix(at == std::string_view::npos ? text.size() : at + 1);
  return head;
}

// Removes a line from `text` and returns it without its end, which is LF, CRLF or a lone CR.
constexpr std::string_view TakeLine(std::string_view& text) {
  size_t size = 0;
  while (size < text.size() && text[size] != '\n' && text[size] != '\r') ++size;
  const std::string_view line = text.substr(0, size);
  text.remove_prefix(size);
  ConsumePrefix(text, "\r");
  ConsumePrefix(text, "\n");
  return line;
}

// The pieces between separators. Empty text has none.
std::vector<std::string_view> Split(std::string_view text, char separator);

std::string_view Trim(std::string_view text);

// The last part of a path, with either kind of slash.
std::string_view BaseName(std::string_view path);

// Turns "lib/app.exe" into "lib/app". A dot in a folder's name is left alone.
std::string_view WithoutExtension(std::string_view path);

// Each parser takes the whole text or fails, and knows no locale.
std::optional<int64_t> ParseInteger(std::string_view text);
std::optional<uint64_t> ParseHex(std::string_view text);   // "0x" is optional.
std::optional<double> ParseNumber(std::string_view text);  // Finite values only.

}  // namespace tickscope::internal

#include "base/text/strings.h"

#include <charconv>
#include <cmath>

namespace tickscope::internal {
namespace {

template <typename Number, typename... Base>
std::optional<Number> ParseWhole(std::string_view text, Base... base) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value, base...);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return value;
}

}  // namespace

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  const bool ends_with_separator = text.ends_with(separator);
  while (!text.empty()) pieces.push_back(TakeUntil(text, separator));
  if (ends_with_separator) pieces.push_back(text);
  return pieces;
}

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return text.substr(0, 0);
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string_view BaseName(std::string_view path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

// A log has millions of short numbers, for which these loops take half the time of from_chars.
std::optional<int64_t> ParseInteger(std::string_view text) {
  if (text.empty() || text.size() > 18 || text.front() == '-') return ParseWhole<int64_t>(text, 10);
  int64_t value = 0;
  for (char c : text) {
    if (!IsDigit(c)) return std::nullopt;
    value = value * 10 + (c - '0');
  }
  return value;
}

std::optional<uint64_t> ParseHex(std::string_view text) {
  ConsumePrefix(text, "0x");
  if (text.empty() || text.size() > 16) return ParseWhole<uint64_t>(text, 16);
  uint64_t value = 0;
  bool all_digits = true;
  for (char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    all_digits &= (byte - unsigned{'0'} < 10) != ((byte | 0x20U) - unsigned{'a'} < 6);
    value = value << 4 | ((byte & 0xfU) + 9 * (byte >> 6));
  }
  return all_digits ? std::optional(value) : std::nullopt;
}

std::optional<double> ParseNumber(std::string_view text) {
  const auto value = ParseWhole<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

}  // namespace tickscope::internal

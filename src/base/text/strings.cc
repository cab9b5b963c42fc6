#include "base/text/strings.h"

#include <fast_float/fast_float.h>

#include <charconv>
#include <cmath>

namespace tickscope::internal {
namespace {

// `parse` has the form of std::from_chars, and must take all of the text.
template <typename Number, typename Parse>
std::optional<Number> ParseWhole(std::string_view text, const Parse& parse) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto result = parse(text.data(), end, value);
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

std::string_view WithoutExtension(std::string_view path) {
  const size_t dot = path.find_last_of("./\\");
  return dot != std::string_view::npos && path[dot] == '.' ? path.substr(0, dot) : path;
}

std::optional<int64_t> ParseInteger(std::string_view text) {
  return ParseWhole<int64_t>(text, [](auto&&... range) { return std::from_chars(range..., 10); });
}

std::optional<uint64_t> ParseHex(std::string_view text) {
  ConsumePrefix(text, "0x");
  return ParseWhole<uint64_t>(text, [](auto&&... range) { return std::from_chars(range..., 16); });
}

std::optional<double> ParseNumber(std::string_view text) {
  const auto value =
      ParseWhole<double>(text, [](auto&&... range) { return fast_float::from_chars(range...); });
  return value && std::isfinite(*value) ? value : std::nullopt;
}

}  // namespace tickscope::internal

#include "source/maps/map_comment.h"

#include <algorithm>

#include "base/text/strings.h"
#include "source/maps/source_map.h"
#include "source/urls.h"

namespace tickscope::internal {
namespace {

constexpr std::string_view kMapMarker = "sourceMappingURL=";

// Returns the URL after the marker at offset `marker`, or an empty view if the marker is not in a
// real comment. Build tools have the same words in their string and template literals.
std::string_view UrlOfComment(std::string_view text, size_t marker, bool is_escaped) {
  std::string_view before = text.substr(0, marker);
  while (before.ends_with(' ') || before.ends_with('\t')) before.remove_suffix(1);
  const bool is_block = before.ends_with("/*#") || before.ends_with("/*@");
  if (!is_block && !before.ends_with("//#") && !before.ends_with("//@")) return {};
  std::string_view url = text.substr(marker + kMapMarker.size());
  url = url.substr(0, url.find(is_escaped ? "\\n" : "\n"));
  if (is_escaped && (url.ends_with("\\x0d") || url.ends_with("\\x0D"))) url.remove_suffix(4);
  if (is_block) url = url.substr(0, url.find("*/"));
  url = Trim(url);
  // A bundle may hold whole modules, with their long inline maps, in the strings that it passes to
  // eval(). Such a URL runs into the string's closing quote, or into the escape of a line ending.
  const size_t last = url.find_last_not_of("),;");
  if (last != std::string_view::npos && Contains("\"'`\\", url.substr(last, 1))) return {};
  return url.substr(0, 1024).find_first_of("\"'`") == std::string_view::npos ? url : "";
}

std::string_view LastUrlBetween(std::string_view text, size_t begin, size_t end, bool is_escaped) {
  for (std::string_view window = text.substr(begin, end - begin);;) {
    const size_t at = window.rfind(kMapMarker);
    if (at == std::string_view::npos) return {};
    const std::string_view url = UrlOfComment(text, begin + at, is_escaped);
    if (!url.empty()) return url;
    window = window.substr(0, at);
  }
}

}  // namespace

std::string_view FindMapUrl(std::string_view text, bool is_escaped) {
  // Other comments, or the end of a wrapper, may follow the URL.
  constexpr size_t kWindowBytes = 4096;
  const size_t tail = text.size() - std::min(text.size(), kWindowBytes);
  const std::string_view url = LastUrlBetween(text, tail, text.size(), is_escaped);
  if (!url.empty()) return url;
  // An inline map can be far longer than the window. Skip back over the characters that a data: URL
  // can hold, and search again around the place where they start.
  size_t start = tail;
  while (start > 0 &&
         (Base64Digit(text[start - 1]) >= 0 || Contains("%.=!~*()'", text.substr(start - 1, 1)))) {
    --start;
  }
  return LastUrlBetween(text, start - std::min(start, kWindowBytes),
                        std::min(text.size(), start + kWindowBytes), is_escaped);
}

std::optional<std::string> DecodeDataUrl(std::string_view url) {
  if (!Contains(url, ",")) return std::nullopt;
  if (!TakeUntil(url, ',').ends_with(";base64")) return PercentDecode(url);
  while (url.ends_with('=')) url.remove_suffix(1);
  std::string bytes(url.size() * 3 / 4, '\0');
  size_t size = 0;
  uint32_t bits = 0;
  int bit_count = 0;
  for (const char c : url) {
    const int digit = Base64Digit(c);
    if (digit < 0) return std::nullopt;
    bits = (bits & 0xff) << 6 | static_cast<uint32_t>(digit);
    bit_count += 6;
    if (bit_count < 8) continue;
    bit_count -= 8;
    bytes[size++] = static_cast<char>(bits >> bit_count);
  }
  return bytes;
}

}  // namespace tickscope::internal

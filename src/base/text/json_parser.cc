#include "base/text/json_parser.h"

#include "base/text/strings.h"
#include "base/text/unicode.h"

namespace tickscope::internal {
namespace {

constexpr size_t kUnitEscapeSize = 6;

// The UTF-16 unit of the \uXXXX that `text` starts with, or 0.
char32_t EscapedUnit(std::string_view text) {
  if (text.size() < kUnitEscapeSize || !text.starts_with("\\u")) return 0;
  return static_cast<char32_t>(ParseHex(text.substr(2, 4)).value_or(0));
}

}  // namespace

size_t ReplaceLoneSurrogates(std::span<char> text, bool is_end) {
  const std::string_view view(text.data(), text.size());
  for (size_t at = 0; (at = view.find('\\', at)) != std::string_view::npos; at += 2) {
    if (!is_end && view.size() - at < 2 * kUnitEscapeSize) return at;
    const char32_t unit = EscapedUnit(view.substr(at));
    if (IsHighSurrogate(unit) && IsLowSurrogate(EscapedUnit(view.substr(at + kUnitEscapeSize)))) {
      at += kUnitEscapeSize;
    } else if (IsHighSurrogate(unit) || IsLowSurrogate(unit)) {
      std::string_view("fffd").copy(&text[at + 2], 4);
    }
  }
  return text.size();
}

Error InvalidJson(std::string_view name, uint64_t offset, rapidjson::ParseErrorCode code,
                  bool is_cut_short) {
  return {"{}: invalid JSON at byte {}: {} Copy or generate the file again", name, offset,
          is_cut_short ? "The file is cut short." : rapidjson::GetParseError_En(code)};
}

}  // namespace tickscope::internal

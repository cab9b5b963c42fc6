#include "base/text/json_writer.h"

#include <array>
#include <charconv>
#include <cmath>

#include "base/text/unicode.h"

namespace tickscope::internal {
namespace {

constexpr bool IsPlainInJson(char c) { return c >= 0x20 && c < 0x7f && c != '"' && c != '\\'; }

}  // namespace

void WriteJsonString(std::string_view text, Sink& out) {
  constexpr std::string_view kSpecial = "\"\\\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\bfnrt";
  out.Write('"');
  while (true) {
    size_t plain = 0;
    while (plain < text.size() && IsPlainInJson(text[plain])) ++plain;
    out.Write(text.substr(0, plain));
    text.remove_prefix(plain);
    if (text.empty()) break;
    const size_t special = kSpecial.find(text.front());
    const char32_t c = TakeCodePoint(text);
    if (special != std::string_view::npos) {
      out.Write('\\');
      out.Write(kLetters[special]);
    } else if (c < 0x20 || (c >= 0x80 && c < 0xa0)) {
      out.Print("\\u{:04x}", uint32_t{c});
    } else {
      std::string character;
      AppendUtf8(c, character);
      out.Write(character);
    }
  }
  out.Write('"');
}

JsonWriter& JsonWriter::Key(std::string_view key) {
  Value(key);
  out_.Write(layout_ == Layout::kIndented ? ": " : ":");
  after_key_ = true;
  return *this;
}

JsonWriter& JsonWriter::Value(std::string_view text) {
  Separate();
  WriteJsonString(text, out_);
  return *this;
}

JsonWriter& JsonWriter::Value(double number) {
  if (!std::isfinite(number)) return Null();
  const bool plain = std::abs(number) >= 1e-6 && std::abs(number) < 1e21;
  std::array<char, 48> text;
  const auto format = plain ? std::chars_format::fixed : std::chars_format::general;
  return Raw(
      {text.data(), std::to_chars(text.data(), text.data() + text.size(), number, format).ptr});
}

JsonWriter& JsonWriter::Raw(std::string_view token) {
  Separate();
  out_.Write(token);
  return *this;
}

JsonWriter& JsonWriter::Open(char bracket) {
  Raw({&bracket, 1});
  ++depth_;
  container_is_empty_ = true;
  return *this;
}

JsonWriter& JsonWriter::Close(char bracket) {
  --depth_;
  if (!container_is_empty_) BreakLine();
  out_.Write(bracket);
  container_is_empty_ = false;
  return *this;
}

void JsonWriter::Separate() {
  if (depth_ > 0 && !after_key_) {
    if (!container_is_empty_) out_.Write(',');
    BreakLine();
  }
  container_is_empty_ = false;
  after_key_ = false;
}

void JsonWriter::BreakLine() {
  if (layout_ == Layout::kCompact) return;
  out_.Write('\n');
  for (size_t level = 0; level < depth_; ++level) out_.Write("  ");
}

}  // namespace tickscope::internal

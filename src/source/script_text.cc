#include "source/script_text.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/text/strings.h"
#include "base/text/unicode.h"
#include "model/logged_text.h"

namespace tickscope::internal {
namespace {

// Returns the index of the first byte from `at` on that is `stop`, a control character or not
// ASCII. It tests eight bytes at a time, because the summary of a large program, such as a
// compiler, scans megabytes of script to find a few lines.
size_t SkipOrdinaryBytes(std::string_view text, size_t at, char stop) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  if constexpr (std::endian::native == std::endian::little) {
    for (uint64_t word = 0; at + sizeof word <= text.size(); at += sizeof word) {
      std::memcpy(&word, text.data() + at, sizeof word);
      const uint64_t stops = (word ^ (kOnes * static_cast<uint8_t>(stop))) - kOnes;
      const uint64_t found = (word | (word - kOnes * ' ') | stops) & (kOnes * 0x80);
      if (found != 0) return at + std::countr_zero(found) / 8;
    }
  }
  while (at < text.size() && text[at] != stop && static_cast<signed char>(text[at]) >= ' ') ++at;
  return at;
}

struct ScriptCharacter {
  char32_t value;
  uint8_t bytes;
};

// Decodes the first character of `text`. Escapes are read as Unescape() reads them, except that the
// two halves of a surrogate pair are returned separately.
ScriptCharacter FirstCharacter(std::string_view text, bool is_escaped) {
  if (is_escaped && text.size() > 1 && text[0] == '\\') {
    if (text[1] == 'n') return {'\n', 2};
    if (text[1] == '\\') return {'\\', 2};
    if (text.starts_with("\\x2C")) return {',', 4};
    const uint8_t length = text[1] == 'x' ? 4 : text[1] == 'u' ? 6 : 0;
    if (length != 0 && text.size() >= length) {
      if (const auto value = ParseHex(text.substr(2, length - 2)))
        return {static_cast<char32_t>(*value), length};
    }
  }
  std::string_view rest = text;
  const char32_t value = TakeCodePoint(rest);
  return {value, static_cast<uint8_t>(text.size() - rest.size())};
}

}  // namespace

ScriptText::ScriptText(std::string_view bytes, bool is_escaped)
    : bytes_(bytes.substr(0, INT32_MAX)), is_escaped_(is_escaped), starts_(1) {}

std::string ScriptText::Decode(std::string_view part) const {
  return is_escaped_ ? Unescape(part) : std::string(part);
}

// Scans one more line, and appends the start of the next to `starts_`.
void ScriptText::ScanLine() {
  size_t at = starts_.back().byte;
  size_t unit = starts_.back().unit;
  LineStart next;
  while (next.ending_units == 0) {
    const size_t special = SkipOrdinaryBytes(bytes_, at, is_escaped_ ? '\\' : '\n');
    unit += special - at;
    at = special;
    is_scanned_ = at == bytes_.size();
    if (is_scanned_) break;
    const auto [value, length] = FirstCharacter(bytes_.substr(at), is_escaped_);
    at += length;
    unit += value > 0xffff ? 2 : 1;
    if (value != '\n' && value != '\r' && value != 0x2028 && value != 0x2029) continue;
    next = {.ending_units = 1, .ending_bytes = length};
    if (value != '\r' || at == bytes_.size()) break;
    if (const auto second = FirstCharacter(bytes_.substr(at), is_escaped_); second.value == '\n') {
      at += second.bytes;
      ++unit;
      next = {.ending_units = 2, .ending_bytes = static_cast<uint8_t>(length + second.bytes)};
    }
  }
  next.unit = static_cast<uint32_t>(unit);
  next.byte = static_cast<uint32_t>(at);
  starts_.push_back(next);
}

// Scans up to the end of `line`, and returns whether the text has that line.
bool ScriptText::Reach(uint32_t line) {
  while (!is_scanned_ && starts_.size() <= line) ScanLine();
  return line != 0 && line < starts_.size();
}

std::optional<LineColumn> ScriptText::Locate(uint64_t offset) {
  while (!is_scanned_ && starts_.back().unit <= offset) ScanLine();
  if (offset > starts_.back().unit) return std::nullopt;
  const auto after =
      std::upper_bound(starts_.begin(), starts_.end() - 1, offset,
                       [](uint64_t wanted, const LineStart& start) { return wanted < start.unit; });
  return LineColumn{static_cast<uint32_t>(after - starts_.begin()),
                    static_cast<uint32_t>(offset - after[-1].unit + 1)};
}

std::optional<uint32_t> ScriptText::LineLength(uint32_t line) {
  if (!Reach(line)) return std::nullopt;
  return starts_[line].unit - starts_[line].ending_units - starts_[line - 1].unit;
}

std::string ScriptText::Line(uint32_t line, size_t max_bytes) {
  return Reach(line) ? Decode(ScannedLine(line).substr(0, max_bytes)) : "";
}

uint32_t ScriptText::ScanAllLines() {
  Reach(UINT32_MAX);
  return static_cast<uint32_t>(starts_.size() - 1);
}

std::string_view ScriptText::ScannedLine(uint32_t line) const {
  if (line == 0 || line >= starts_.size()) return bytes_.substr(bytes_.size());
  const size_t start = starts_[line - 1].byte;
  return bytes_.substr(start, starts_[line].byte - starts_[line].ending_bytes - start);
}

std::string OneBytePerUnit(std::string_view utf8) {
  std::string units;
  units.reserve(utf8.size());
  while (true) {
    const size_t plain = SkipOrdinaryBytes(utf8, 0, '\n');
    units.append(utf8.substr(0, plain));
    utf8.remove_prefix(plain);
    if (utf8.empty()) return units;
    const char32_t value = TakeCodePoint(utf8);
    units.append(value > 0xffff ? 2 : 1, static_cast<char>(std::min<char32_t>(value, 0x80)));
  }
}

}  // namespace tickscope::internal

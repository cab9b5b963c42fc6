#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/strings.h"

namespace tickscope::internal {

// A position in a text. Both numbers count from 1, and 0 means unknown. Columns count UTF-16 units,
// as they do in engines and source maps.
struct LineColumn {
  uint32_t line = 0;
  uint32_t column = 0;
  auto operator<=>(const LineColumn&) const = default;
};

// Converts `position`, which counts from a piece of text, to count from the whole text in which
// that piece begins at `start`.
constexpr LineColumn PositionFromStart(LineColumn start, LineColumn position) {
  return {start.line - 1 + position.line,
          position.line == 1 ? start.column - 1 + position.column : position.column};
}

// A line table over a script's text, which is either UTF-8 or escaped as in a V8 log. The text is
// not copied, and must outlive the table. It is scanned lazily, only as far as queries reach.
// Lines end as in JavaScript: at LF, CR, CR LF, U+2028 or U+2029.
class ScriptText {
 public:
  ScriptText(std::string_view bytes, bool is_escaped);

  std::string_view bytes() const { return bytes_; }
  bool is_escaped() const { return is_escaped_; }
  std::string Decode() const { return Decode(bytes_); }

  // Converts an offset in UTF-16 units to a position. Nothing if it lies beyond the end.
  std::optional<LineColumn> Locate(uint64_t offset);

  // A line's length in UTF-16 units, without its line ending. Nothing if there is no such line.
  std::optional<uint32_t> LineLength(uint32_t line);

  // A line as UTF-8, without its line ending. At most `max_bytes` of the text are decoded.
  std::string Line(uint32_t line, size_t max_bytes = std::string::npos);

  // Scans the whole text and returns its number of lines, which is one more than its line endings.
  uint32_t ScanAllLines();

  // A line's bytes, not decoded and without the line ending. For a line that does not exist or has
  // not been scanned, it is an empty view at the end of the text.
  std::string_view ScannedLine(uint32_t line) const;

 private:
  struct LineStart {
    uint32_t unit = 0;
    uint32_t byte = 0;
    uint8_t ending_units = 0;  // These two give the length of the previous line's ending.
    uint8_t ending_bytes = 0;
  };

  std::string Decode(std::string_view part) const;
  void ScanLine();
  bool Reach(uint32_t line);

  std::string_view bytes_;
  bool is_escaped_;
  bool is_scanned_ = false;        // Once true, the last start marks the text's end, not a line.
  std::vector<LineStart> starts_;  // Never empty.
};

// Returns one byte for each UTF-16 unit of `utf8`, so that the result can be indexed by column.
// ASCII is unchanged, and every other unit becomes 0x80.
std::string OneBytePerUnit(std::string_view utf8);

// Whether a byte from OneBytePerUnit() can be part of an identifier.
constexpr bool IsWordUnit(char c) {
  return IsLetter(c) || IsDigit(c) || c == '_' || c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

}  // namespace tickscope::internal

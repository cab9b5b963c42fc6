#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tickscope::internal {

// Both count from 1, and 0 is unknown. Columns count UTF-16 units, as engines and source maps do.
struct LineColumn {
  uint32_t line = 0;
  uint32_t column = 0;
  bool operator==(const LineColumn&) const = default;
};

// A line table over a script's text, which stays where it is and as it is: UTF-8, or escaped as in
// a V8 log. The text is scanned once, and only as far as the questions reach.
class ScriptText {
 public:
  ScriptText(std::string_view bytes, bool is_escaped);

  std::string_view bytes() const { return bytes_; }
  bool is_escaped() const { return is_escaped_; }
  std::string Decode() const { return Decode(bytes_); }

  // `offset` counts UTF-16 units. Nothing if it lies beyond the end.
  std::optional<LineColumn> Locate(uint64_t offset);

  // In UTF-16 units, without the ending. Nothing if there is no such line.
  std::optional<uint32_t> LineLength(uint32_t line);

  // As UTF-8, without the ending, from at most `max_bytes` of the text.
  std::string Line(uint32_t line, size_t max_bytes = std::string::npos);

 private:
  struct LineStart {
    uint32_t unit = 0;
    uint32_t byte = 0;
    uint8_t ending_units = 0;  // These two are of the line before.
    uint8_t ending_bytes = 0;
  };

  std::string Decode(std::string_view part) const;
  void ScanLine();
  bool Reach(uint32_t line);

  std::string_view bytes_;
  bool is_escaped_;
  bool is_scanned_ = false;        // Then the last start is the end of the text, and no line.
  std::vector<LineStart> starts_;  // Never empty.
};

// One byte for each UTF-16 unit of `utf8`, so that columns index it. Beyond ASCII, all are 0x80.
std::string OneBytePerUnit(std::string_view utf8);

// Whether such a byte can be part of an identifier.
constexpr bool IsWordUnit(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

}  // namespace tickscope::internal

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "source/script_text.h"

namespace tickscope::internal {

// Owns the text of a file, and gives it by line. Lines end as they do for ScriptText.
class SourceFile {
 public:
  enum class Origin : uint8_t {
    kProfile,
    kSourceMap,
    kDisk,  // It may have changed since the profile was recorded.
  };

  SourceFile(std::string text, Origin origin)
      : text_(std::move(text)),
        origin_(origin),
        lines_(text_, false),
        line_count_(lines_.ScanAllLines()) {
    if (Line(line_count_).empty()) --line_count_;  // A line ending at the very end starts no line.
  }
  SourceFile(const SourceFile&) = delete;
  SourceFile& operator=(const SourceFile&) = delete;

  std::string_view text() const { return text_; }
  Origin origin() const { return origin_; }
  uint32_t line_count() const { return line_count_; }

  // Returns a line, counted from 1, without its line ending. Empty if there is no such line.
  std::string_view Line(uint32_t number) const { return lines_.ScannedLine(number); }

  // The byte offset at which a line starts, or the size of the text if there is no such line.
  size_t LineStart(uint32_t number) const { return Line(number).data() - text_.data(); }

 private:
  std::string text_;
  Origin origin_;
  ScriptText lines_;  // Points into `text_`.
  uint32_t line_count_;
};

}  // namespace tickscope::internal

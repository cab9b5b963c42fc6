#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tickscope::internal {

// The text of a file, by line. Lines end as in JavaScript: at LF, CR, CR LF, U+2028 or U+2029.
class SourceFile {
 public:
  enum class Origin : uint8_t {
    kProfile,
    kSourceMap,
    kDisk,  // It may have changed since the profile was recorded.
  };

  SourceFile(std::string text, Origin origin);

  std::string_view text() const { return text_; }
  Origin origin() const { return origin_; }
  uint32_t line_count() const { return static_cast<uint32_t>(starts_.size()); }

  // Returns a line, counted from 1, without its line ending. Empty if there is no such line.
  std::string_view Line(uint32_t number) const;

  // The byte offset at which a line starts, or the size of the text if there is no such line.
  size_t LineStart(uint32_t number) const {
    return number - 1 < starts_.size() ? starts_[number - 1] : text_.size();
  }

 private:
  std::string text_;
  Origin origin_;
  std::vector<size_t> starts_;
};

// The length of the line ending that `text` starts with; 0 if there is none.
constexpr size_t LineEndingBytes(std::string_view text) {
  if (text.starts_with("\r\n")) return 2;
  if (text.starts_with('\n') || text.starts_with('\r')) return 1;
  return text.starts_with("\u2028") || text.starts_with("\u2029") ? 3 : 0;
}

}  // namespace tickscope::internal

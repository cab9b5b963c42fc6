#include "import/v8/scan/framing.h"

#include <algorithm>
#include <cstring>

#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

constexpr std::string_view kCreationPrefix = "code-creation,";
constexpr size_t kMaxNameLines = 32;

// Drops trailing carriage returns. Also drops the spaces with which a terminal pads lines, unless
// the record can end in text to which they may belong.
std::string_view WithoutLineEnd(std::string_view line) {
  while (line.ends_with('\r')) line.remove_suffix(1);
  if (!line.ends_with(' ') && !line.ends_with('\t')) return line;
  const bool ends_in_text = line.starts_with("code-creation,RegExp,") || line.starts_with("script");
  return ends_in_text || line.size() == kCutRecordBytes
             ? line
             : line.substr(0, line.find_last_not_of(" \t") + 1);
}

// Whether `line` starts a function's record and stops before the end of its name.
bool LeavesNameOpen(std::string_view line) {
  std::string_view fields = line;
  if (!ConsumePrefix(fields, kCreationPrefix) || !IsFunctionType(TakeUntil(fields, ',')))
    return false;
  const bool quoted = Contains(line, ",\"");
  if (quoted && (line.size() == kCutRecordBytes || (line.ends_with('"') && !line.ends_with(",\""))))
    return false;
  return !FindFunctionTail(line);
}

// Whether `line` ends as a function's record does: a position, perhaps a quote, perhaps a tail.
bool ClosesName(std::string_view line) {
  const auto tail = FindFunctionTail(line);
  if (tail) line = line.substr(0, tail->position);
  if (line.ends_with('"')) {
    line.remove_suffix(1);
  } else if (!tail) {
    return false;
  }
  const size_t before_digits = line.find_last_not_of("0123456789");
  return before_digits != std::string_view::npos && before_digits + 1 < line.size() &&
         line[before_digits] == ':';
}

// Extends `record` over the lines of `rest` that finish its name, if some do.
void JoinNameLines(FramedRecord& record, std::string_view& rest) {
  std::string_view ahead = rest;
  for (uint32_t extra = 1; extra <= kMaxNameLines && Contains(ahead, "\n"); ++extra) {
    const std::string_view line = WithoutLineEnd(TakeUntil(ahead, '\n'));
    if (line.starts_with(kCreationPrefix)) return;
    if (ClosesName(line)) {
      record.text = {record.text.data(), line.data() + line.size()};
      record.newlines += extra;
      rest = ahead;
      return;
    }
  }
}

}  // namespace

bool IsFunctionType(std::string_view type) {
  return type == "JS" || type == "LazyCompile" || type == "Function" || type == "Script" ||
         type == "Eval" || type == "InterpretedFunction";
}

std::optional<FunctionTail> FindFunctionTail(std::string_view record) {
  constexpr size_t kLongestMarker = 4;
  constexpr size_t kLongestTail = 20 + kLongestMarker;
  const size_t base = record.size() - std::min(record.size(), kLongestTail);
  const size_t address = record.substr(base).rfind(",0x");
  if (address == std::string_view::npos) return std::nullopt;
  std::string_view marker = record.substr(base + address + 1);
  if (!Contains(marker, ",")) return std::nullopt;
  const auto sfi = ParseHex(TakeUntil(marker, ','));
  if (!sfi || marker.size() > kLongestMarker ||
      marker.find_first_of("0123456789, \"") != std::string_view::npos)
    return std::nullopt;
  return FunctionTail{base + address, *sfi, marker};
}

FramedRecord TakeRecord(std::string_view& text) {
  const size_t end = text.find('\n');
  const std::string_view line = text.substr(0, end);
  if (line.size() > kCutRecordBytes && line[kCutRecordBytes] == '\0' &&
      line[kCutRecordBytes - 1] != '\0') {
    text.remove_prefix(kCutRecordBytes + 1);  // V8 2 ends a cut record with a NUL, not a newline.
    return {line.substr(0, kCutRecordBytes), 0};
  }
  if (end == std::string_view::npos) {
    text = {};
    return {WithoutLineEnd(line), 0, false};
  }
  text.remove_prefix(end + 1);
  FramedRecord record{WithoutLineEnd(line), 1};
  if (line.starts_with('c') && LeavesNameOpen(record.text)) JoinNameLines(record, text);
  return record;
}

size_t WholeRecordsLength(std::string_view text) {
  const auto line_start = [&](size_t before) -> size_t {
    const void* newline = memrchr(text.data(), '\n', before);  // rfind() is a byte at a time.
    return newline == nullptr ? 0 : static_cast<const char*>(newline) - text.data() + 1;
  };
  const size_t whole_lines = line_start(text.size());
  bool closed = false;
  for (size_t end = whole_lines, seen = 0; end > 0 && seen < kMaxNameLines; ++seen) {
    const size_t start = line_start(end - 1);
    const std::string_view line = WithoutLineEnd(text.substr(start, end - 1 - start));
    if (line.starts_with(kCreationPrefix))
      return !closed && LeavesNameOpen(line) ? start : whole_lines;
    closed = closed || ClosesName(line);
    end = start;
  }
  return whole_lines;
}

}  // namespace tickscope::internal

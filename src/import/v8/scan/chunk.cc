#include "import/v8/scan/chunk.h"

#include <algorithm>
#include <cstring>
#include <new>

#include "base/limits.h"
#include "base/text/strings.h"
#include "import/v8/scan/framing.h"
#include "import/v8/scan/vector_text.h"

namespace tickscope::internal {
namespace {

constexpr size_t kLongestVersionLine = 64;

// If a log was cut short and another was appended with `cat`, the second log's version line
// continues the first log's last line. Returns where such a version line starts in `line`, or npos.
size_t FindJoinedLog(std::string_view line) {
  constexpr std::string_view kVersion = "v8-version,";
  const size_t base = line.size() - std::min(line.size(), kLongestVersionLine);
  const size_t at = line.find(kVersion, std::max<size_t>(base, 1));
  if (at == std::string_view::npos) return at;
  const std::vector<std::string_view> fields = Split(line.substr(at + kVersion.size()), ',');
  const bool is_version = (fields.size() == 5 || fields.size() == 6) && ParseInteger(fields[0]) &&
                          ParseInteger(fields[3]) && ParseInteger(fields.back());
  return is_version ? at : std::string_view::npos;
}

// If `text` is the unfinished line of a script's source, drops as much of that source as no reader
// of records looks at. Returns how many bytes that is.
size_t DropScriptText(PaddedText& text) {
  const std::string_view line = text.view();
  if (!line.starts_with("script-source,") || Contains(line, "\n")) return 0;
  std::string_view source = line;
  for (int field = 0; field < 3; ++field) TakeUntil(source, ',');
  const size_t from = std::max(line.size() - source.size(), kCutRecordBytes + 1);
  if (line.size() <= from + kLongestVersionLine) return 0;
  const size_t count = line.size() - from - kLongestVersionLine;
  text.Erase(from, count);
  return count;
}

}  // namespace

void PaddedText::Erase(size_t from, size_t count) {
  std::memmove(data_.get() + from, data_.get() + from + count, size_ - from - count);
  size_ -= count;
}

void PaddedText::Reserve(size_t size) {
  if (data_ && size <= capacity_) return;
  // realloc grows a large block by remapping its pages, so a long line is never copied.
  const size_t capacity = std::max(size, capacity_ * 2);
  void* grown = std::realloc(data_.get(), capacity + kTextPadding);
  if (grown == nullptr) throw std::bad_alloc();
  static_cast<void>(data_.release());
  data_.reset(static_cast<char*>(grown));
  capacity_ = capacity;
}

void PaddedText::Pad() { std::memset(data_.get() + size_, 0, kTextPadding); }

void PaddedText::Assign(std::string_view text) {
  Reserve(text.size());
  size_ = text.copy(data_.get(), text.size());
  Pad();
}

std::string_view PaddedText::DropReturns(std::string_view part) {
  char* start = data_.get() + (part.data() - data_.get());
  size_t kept = 0;
  for (size_t i = 0; i < part.size(); ++i) {
    if (part.substr(i, 2) != "\r\n") start[kept++] = part[i];
  }
  return {start, kept};
}

bool PaddedText::FillFrom(Input& input, size_t size) {
  Reserve(size);
  while (size_ < size) {
    const size_t count = input.Read(data_.get() + size_, size - size_);
    if (count == 0) break;
    size_ += count;
  }
  Pad();
  return size_ >= size;
}

void ChunkReader::Next(Chunk& chunk) {
  PaddedText& text = chunk.text;
  text.Assign(left_over_);
  for (size_t searched = 0, dropped = 0;; searched = text.view().size()) {
    if (!text.FillFrom(input_, text.view().size() + chunk_bytes_)) {
      at_end_ = true;
      return;
    }
    const size_t whole =
        Contains(text.view().substr(searched), "\n") ? WholeRecordsLength(text.view()) : 0;
    if (whole > 0) {
      left_over_ = text.view().substr(whole);
      text.Truncate(whole);
      return;
    }
    if (!keeps_scripts_) dropped += DropScriptText(text);
    input_.RefuseToHold(dropped + text.view().size());
    if (dropped + text.view().size() > kMaxLineBytes) {
      text.Truncate(0);
      chunk.ends_in_overlong_line = at_end_ = true;
      return;
    }
  }
}

void Scan(Chunk& chunk) {
  chunk.records.clear();
  chunk.ticks.clear();
  chunk.addresses.clear();
  TickParser tick_parser;
  uint32_t line = 0;
  for (std::string_view rest = chunk.text.view(); !rest.empty();) {
    const FramedRecord framed = TakeRecord(rest);
    Record record{framed.text, line, RecordKind::kCutShort};
    line += framed.newlines;
    if (record.text.empty()) continue;
    // In a log with CRLF line ends, the newlines inside a name were converted too.
    if (framed.newlines > 1 && *(rest.data() - 2) == '\r')
      record.text = chunk.text.DropReturns(record.text);
    if (framed.is_terminated) record.kind = KindOfRecord(record.text);
    if (record.kind == RecordKind::kTick) {
      if (const auto tick = tick_parser.Parse(record.text, chunk.addresses)) {
        chunk.ticks.push_back(*tick);
        chunk.records.push_back(record);
        continue;
      }
      record.kind = RecordKind::kDamaged;
    }
    if (const size_t joined = FindJoinedLog(record.text); joined != std::string_view::npos) {
      const std::string_view before = record.text.substr(0, joined);
      if (before != "\xef\xbb\xbf")
        chunk.records.push_back({before, record.line, RecordKind::kCutShort});
      record = {record.text.substr(joined), record.line, RecordKind::kVersion};
    }
    if (!Trim(record.text).empty()) chunk.records.push_back(record);
  }
  chunk.line_count = line;
}

}  // namespace tickscope::internal

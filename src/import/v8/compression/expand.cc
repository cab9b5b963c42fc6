#include "import/v8/compression/expand.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>

#include "base/error.h"
#include "base/limits.h"
#include "base/lists.h"
#include "base/text/strings.h"
#include "import/v8/compression/address_bases.h"
#include "import/v8/scan/chunk.h"
#include "import/v8/scan/fields.h"
#include "import/v8/scan/framing.h"

namespace tickscope::internal {
namespace {

constexpr size_t kHeadBytes = size_t{1} << 16;
constexpr size_t kMaxWindow = 1024;
constexpr size_t kMaxEncodedBytes = size_t{1} << 16;  // V8 wrote at most 2 KiB.

struct BackReference {
  size_t position;  // Of the '#'.
  uint64_t distance;
  uint64_t offset;
};

// Finds "#D" or "#D:P" at the end of `line`.
std::optional<BackReference> FindBackReference(std::string_view line) {
  const size_t hash = line.find_last_not_of("0123456789:");
  if (hash == std::string_view::npos || line[hash] != '#') return std::nullopt;
  std::string_view numbers = line.substr(hash + 1);
  const auto distance = ParseInteger(TakeUntil(numbers, ':'));
  const auto offset = numbers.empty() ? 0 : ParseInteger(numbers);
  if (!distance || !offset) return std::nullopt;
  return BackReference{hash, static_cast<uint64_t>(*distance), static_cast<uint64_t>(*offset)};
}

class Expander final : public PieceSource {
 public:
  Expander(std::string name, std::unique_ptr<ByteSource> source)
      : input_(std::move(name), std::move(source)) {}

 private:
  using Aliases = std::map<std::string, std::string, std::less<>>;

  bool MakePiece(std::string& piece) override {
    while (piece.size() < kHeadBytes) {
      if (repeats_left_ > 0) {
        --repeats_left_;
        Decode(history_.back(), piece);
      } else if (const auto record = NextRecord()) {
        Accept(*record, piece);
      } else {
        break;
      }
    }
    expanded_bytes_ += piece.size();
    if (!ExpansionIsPlausible(encoded_bytes_, expanded_bytes_))
      Refuse(fmt::format("the log expands more than {} times", kMaxExpansionRatio));
    return !piece.empty();
  }

  std::optional<FramedRecord> NextRecord() {
    while (rest_.empty()) {
      if (reader_.at_end()) return std::nullopt;
      reader_.Next(chunk_);
      if (chunk_.ends_in_overlong_line)
        Refuse(fmt::format("a line is longer than {} MiB", kMaxLineBytes >> 20));
      rest_ = chunk_.text.view();
    }
    const FramedRecord record = TakeRecord(rest_);
    encoded_bytes_ += record.text.size() + 1;
    line_ += record.newlines;
    return record;
  }

  [[noreturn]] void Refuse(std::string_view what) const {
    throw Error("{}:{}: {}, which is past the limit; remove the line if it is damaged",
                input_.name(), line_, what);
  }

  void Accept(const FramedRecord& record, std::string& piece) {
    std::string_view line = record.text;
    if (!record.is_terminated) {
      piece += line;
    } else if (ConsumePrefix(line, "alias,")) {
      AddAlias(line);
    } else if (const RecordKind kind = KindOfRecord(line);
               line.empty() || (kind != RecordKind::kUnfamiliar && kind != RecordKind::kDamaged)) {
      if (!line.starts_with("profiler,\"compression\"")) piece.append(line) += '\n';
    } else if (!AcceptEncoded(std::string(line))) {
      piece += "?\n";
    }
  }

  void AddAlias(std::string_view fields) {
    const std::string_view brief = TakeUntil(fields, ',');
    if (fields.empty() || fields.size() > kMaxWindow ||
        records_.size() + types_.size() > kMaxWindow)
      return;
    // Two name spaces: "cm" is both code-move and the type CallMiss.
    (fields[0] >= 'A' && fields[0] <= 'Z' ? types_ : records_)[std::string(brief)] = fields;
  }

  std::string_view LongName(std::string_view line) const {
    const auto found = records_.find(line.substr(0, line.find(',')));
    return found == records_.end() ? std::string_view() : found->second;
  }

  // Undoes the repeat prefix and the back reference, and queues the record.
  bool AcceptEncoded(std::string line) {
    uint64_t repeats = 1;
    if (LongName(line) == "repeat") {
      Fields fields(line);
      fields.Text();
      const std::string_view count = fields.Text();
      if (count.empty() || !AllOf(count, IsDigit)) return false;
      repeats = ParseInteger(count).value_or(INT64_MAX);
      if (repeats > kMaxRepeatCount)
        Refuse(fmt::format("a record repeats more than {} times", kMaxRepeatCount));
      line = std::string(fields.rest());
    }
    if (LongName(line) == "code-creation") JoinRestOfName(line);
    if (const auto reference = FindBackReference(line)) {
      if (reference->distance == 0 || reference->distance > history_.size()) return false;
      const std::string& earlier = history_[history_.size() - reference->distance];
      if (reference->offset > earlier.size()) return false;
      line.replace(reference->position, std::string::npos, earlier, reference->offset);
    }
    if (LongName(line).empty() || line.size() > kMaxEncodedBytes) return false;
    history_.push_back(std::move(line));
    if (history_.size() > kMaxWindow) history_.pop_front();
    repeats_left_ = repeats;
    return true;
  }

  // A function's name holds its newlines raw.
  void JoinRestOfName(std::string& line) {
    while (Contains(line, ",\"") && !line.ends_with('"') && !FindBackReference(line) &&
           line.size() < kCutRecordBytes) {
      const auto next = NextRecord();
      if (!next) return;
      line.append("\n").append(next->text);
    }
  }

  void Decode(std::string_view line, std::string& piece) {
    const std::string_view record = LongName(line);
    TakeUntil(line, ',');
    const std::vector<std::string_view> fields = Split(line, ',');
    piece += record;
    for (size_t i = 0; i < fields.size(); ++i) {
      const std::string_view field = fields[i];
      piece += ',';
      uint64_t* base = bases_.BaseOf(record, fields, i);
      const bool relative = field.starts_with('+') || field.starts_with('-');
      if (const auto value = ParseHex(field.substr(relative ? 1 : 0)); base != nullptr && value) {
        *base = !relative ? *value : field[0] == '+' ? *base + *value : *base - *value;
        fmt::format_to(std::back_inserter(piece), "0x{:x}", *base);
      } else if (const auto type = types_.find(field); i == 0 && type != types_.end()) {
        piece += type->second;
      } else {
        piece += field;
      }
    }
    piece += '\n';
  }

  Input input_;
  ChunkReader reader_{input_, kHeadBytes};
  Chunk chunk_;
  std::string_view rest_;
  uint64_t line_ = 0;
  Aliases records_;
  Aliases types_;
  std::deque<std::string> history_;
  uint64_t repeats_left_ = 0;
  AddressBases bases_;
  uint64_t encoded_bytes_ = 0;
  uint64_t expanded_bytes_ = 0;
};

}  // namespace

void ExpandIfCompressedLog(Input& input) {
  const std::string_view head = input.Peek(kHeadBytes);
  // No V8 that states its version can compress, and its raw names could imitate an alias.
  if (Contains(head, "v8-version,") || !(head.starts_with("alias,") || Contains(head, "\nalias,")))
    return;
  input.AddDecoder(
      [&](auto source) { return std::make_unique<Expander>(input.name(), std::move(source)); });
}

}  // namespace tickscope::internal

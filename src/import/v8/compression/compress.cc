#include "import/v8/compression/compress.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/limits.h"
#include "base/text/strings.h"
#include "import/v8/scan/framing.h"

namespace tickscope::internal {
namespace {

struct Alias {
  std::string_view brief;
  std::string_view full;
};

constexpr std::array<Alias, 9> kRecordAliases = {{{"cc", "code-creation"},
                                                  {"cm", "code-move"},
                                                  {"cd", "code-delete"},
                                                  {"fc", "function-creation"},
                                                  {"fm", "function-move"},
                                                  {"fd", "function-delete"},
                                                  {"sp", "snapshot-pos"},
                                                  {"t", "tick"},
                                                  {"r", "repeat"}}};
constexpr std::array<Alias, 13> kTypeAliases = {{{"bi", "Builtin"},
                                                 {"cb", "Callback"},
                                                 {"cic", "CallIC"},
                                                 {"e", "Eval"},
                                                 {"f", "Function"},
                                                 {"klic", "KeyedLoadIC"},
                                                 {"ksic", "KeyedStoreIC"},
                                                 {"lc", "LazyCompile"},
                                                 {"lic", "LoadIC"},
                                                 {"re", "RegExp"},
                                                 {"s", "Stub"},
                                                 {"sc", "Script"},
                                                 {"sic", "StoreIC"}}};

std::string_view BriefName(std::span<const Alias> aliases, std::string_view full) {
  for (const Alias& alias : aliases) {
    if (alias.full == full) return alias.brief;
  }
  return {};
}

}  // namespace

LogCompressor::LogCompressor(Sink& out) : out_(out) {
  out_.Print("profiler,\"compression\",{}\n", kCompressionWindow);
  for (const Alias& alias : kRecordAliases) out_.Print("alias,{},{}\n", alias.brief, alias.full);
  for (const Alias& alias : kTypeAliases) out_.Print("alias,{},{}\n", alias.brief, alias.full);
}

void LogCompressor::Write(const Record& record) {
  const std::string_view alias = BriefName(kRecordAliases, record.name());
  const bool has_simple_end = record.kind != RecordKind::kCodeCreation ||
                              (record.text.ends_with('"') && !Contains(record.text, "\n"));
  if (alias.empty() || !has_simple_end || record.text.size() >= kCutRecordBytes) {
    Flush();
    out_.Print("{}\n", record.text);
    return;
  }
  std::string line = Encode(record, alias);
  if (line != held_ || held_count_ == kMaxRepeatCount) Flush();
  held_ = std::move(line);
  ++held_count_;
}

void LogCompressor::Flush() {
  if (held_count_ == 0) return;
  if (held_count_ > 1) out_.Print("r,{},", held_count_);
  out_.Print("{}\n", WithBackReference(held_));
  history_.push_front(held_);
  if (history_.size() > kCompressionWindow) history_.pop_back();
  held_count_ = 0;
}

std::string LogCompressor::Encode(const Record& record, std::string_view alias) {
  const std::vector<std::string_view> fields = Split(record.fields(), ',');
  std::string line(alias);
  for (size_t i = 0; i < fields.size(); ++i) {
    line += ',';
    uint64_t* base = bases_.BaseOf(record.name(), fields, i);
    if (const auto address = ParseHex(fields[i]); base != nullptr && address) {
      if (*base == 0) {
        // Two digits at least, or a frame could be taken for a state.
        line += fmt::format("{:02x}", *address);
      } else {
        line += *address >= *base ? fmt::format("+{:x}", *address - *base)
                                  : fmt::format("-{:x}", *base - *address);
      }
      *base = *address;
    } else {
      const std::string_view type =
          i == 0 ? BriefName(kTypeAliases, fields[i]) : std::string_view();
      line += type.empty() ? fields[i] : type;
    }
  }
  return line;
}

std::string LogCompressor::WithBackReference(const std::string& line) const {
  std::string best = line;
  for (size_t distance = 1; distance <= history_.size(); ++distance) {
    const std::string& earlier = history_[distance - 1];
    const size_t shared =
        std::mismatch(line.rbegin(), line.rend(), earlier.rbegin(), earlier.rend()).first -
        line.rbegin();
    const size_t offset = earlier.size() - shared;
    std::string candidate =
        line.substr(0, line.size() - shared) +
        (offset == 0 ? fmt::format("#{}", distance) : fmt::format("#{}:{}", distance, offset));
    if (candidate.size() < best.size()) best = std::move(candidate);
  }
  return best;
}

}  // namespace tickscope::internal

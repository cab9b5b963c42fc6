#include "tickscope/log_records.h"

#include <algorithm>

#include "api/boundary.h"
#include "import/v8/records/code_record.h"
#include "import/v8/scan/fields.h"
#include "import/v8/scan/pipeline.h"
#include "os/files/real_files.h"

namespace tickscope {
namespace internal {
namespace {

// The length of the quoted string that starts `text`, or 0 if none does.
size_t QuotedLength(std::string_view text) {
  if (!text.starts_with('"')) return 0;
  for (size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '"' && (at + 1 == text.size() || text[at + 1] == ',')) return at + 1;
    if (text[at] == '\\' || text.substr(at, 2) == "\"\"") ++at;
  }
  return 0;
}

// Cuts records into fields. Quoting and escaping differ between versions of V8, so it learns the
// log's dialect from the records that it has seen.
class FieldDecoder {
 public:
  void Decode(const Record& record, std::vector<std::string>& fields) {
    fields.clear();
    if (record.text.size() == record.name().size()) return;
    const std::string_view text = record.fields();
    if (record.kind == RecordKind::kVersion) ReadVersion(text);
    if (record.kind == RecordKind::kSampler) dialect_ = {.is_embedded_sampler = true};
    const auto code =
        record.kind == RecordKind::kCodeCreation ? ParseCodeRecord(text) : std::nullopt;
    if (!code) return AddFields(text, record.kind, fields);

    // A function's name may hold unescaped commas, so take it whole and split only around it.
    const auto start = static_cast<size_t>(code->name.data() - text.data());
    const size_t end = start + code->name.size();
    dialect_.code_number_fields = code->number_fields;
    dialect_.saw_quotes |= Unquote(code->name) != code->name;
    AddFields(text.substr(0, start - 1), record.kind, fields);
    fields.push_back(DecodeCodeName(code->type, code->kind, code->name, dialect_, {}).label);
    if (end < text.size()) AddFields(text.substr(end + 1), record.kind, fields);
  }

 private:
  void ReadVersion(std::string_view text) {
    Fields reader(text);
    const auto number = [&] { return static_cast<int>(reader.Integer() & INT32_MAX); };
    const V8Version version{number(), number(), number()};
    if (reader.ok()) dialect_ = {.version = version};
  }

  void AddFields(std::string_view text, RecordKind kind, std::vector<std::string>& fields) {
    while (true) {
      const size_t quoted = !dialect_.version || dialect_.is_quoted() ? QuotedLength(text) : 0;
      dialect_.saw_quotes |= quoted != 0;
      const size_t length = quoted != 0 ? quoted : std::min(text.size(), text.find(','));
      const std::string_view field =
          quoted != 0 ? Unquote(text.substr(0, length)) : text.substr(0, length);
      fields.push_back(kind == RecordKind::kSharedLibrary
                           ? Latin1AsUtf8(DecodePath(field, dialect_))
                           : Unescape(field, dialect_.escapes()));
      if (length == text.size()) return;
      text.remove_prefix(length + 1);
    }
  }

  Dialect dialect_;
};

uint64_t ReadRecordsOf(Input& input, const LogRecordCallback& on_record) {
  FieldDecoder decoder;
  LogRecord decoded;
  uint64_t skipped = 0;
  ScanLog(input, {}, [&](const Chunk& chunk, uint64_t first_line) {
    for (const Record& record : chunk.records) {
      if (record.text.empty()) continue;
      if (record.kind == RecordKind::kDamaged || record.kind == RecordKind::kCutShort) {
        ++skipped;
        continue;
      }
      decoded.line = first_line + record.line;
      decoded.name = record.name();
      decoded.text = record.text;
      decoder.Decode(record, decoded.fields);
      on_record(decoded);
    }
  });
  return skipped;
}

}  // namespace
}  // namespace internal

uint64_t ReadLogFile(const std::string& path, const LogRecordCallback& on_record) {
  return internal::WithPublicErrors([&] {
    internal::Input input(internal::RealFiles(), path);
    return internal::ReadRecordsOf(input, on_record);
  });
}

uint64_t ReadLogBytes(std::string_view bytes, const LogRecordCallback& on_record) {
  return internal::WithPublicErrors([&] {
    internal::Input input("log", bytes);
    return internal::ReadRecordsOf(input, on_record);
  });
}

}  // namespace tickscope

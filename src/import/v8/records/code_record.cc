#include "import/v8/records/code_record.h"

#include "import/v8/scan/fields.h"
#include "import/v8/scan/framing.h"

namespace tickscope::internal {

std::optional<CodeRecord> ParseCodeRecord(std::string_view fields) {
  Fields reader(fields);
  CodeRecord record{.type = reader.Text()};
  if (!reader.NextIsAddress()) {
    record.kind = static_cast<int32_t>(reader.Integer());
    record.number_fields = 1;
  }
  if (!reader.NextIsAddress()) {
    record.time = reader.Time();
    record.number_fields = 2;
  }
  record.address = reader.Address();
  const int64_t size = reader.Integer();
  record.size = size;
  if (!reader.ok() || !reader.has_more() || size < 0 || size > INT32_MAX ||
      record.address > UINT64_MAX - record.size)
    return std::nullopt;
  record.name = reader.rest();
  if (const auto tail = FindFunctionTail(record.name)) {
    record.name = record.name.substr(0, tail->position);
    if (record.type == "RegExp") return record;
    record.sfi_address = tail->sfi_address;
    record.marker = tail->marker;
  }
  return record;
}

}  // namespace tickscope::internal

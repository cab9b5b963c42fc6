#include "import/v8/records/source_record.h"

#include "import/v8/scan/fields.h"

namespace tickscope::internal {

std::optional<SourceRecord> ParseSourceRecord(std::string_view fields) {
  Fields reader(fields);
  SourceRecord record{reader.Address(), reader.Integer(), reader.Integer(), reader.Integer()};
  if (!reader.ok()) return std::nullopt;
  record.positions = reader.Text();
  record.inlinings = reader.Text();
  record.inlined_sfis = reader.Text();
  return record;
}

}  // namespace tickscope::internal

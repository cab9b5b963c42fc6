#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tickscope::internal {

// A code-source-info record. Its views point into the record. See SourceInfo for the tables.
struct SourceRecord {
  uint64_t address = 0;
  int64_t script_id = 0;
  int64_t start = 0;
  int64_t end = 0;
  std::string_view positions;
  std::string_view inlinings;
  std::string_view inlined_sfis;  // Repeated S<address>.
};

// Returns nothing if the record is malformed.
std::optional<SourceRecord> ParseSourceRecord(std::string_view fields);

}  // namespace tickscope::internal

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "import/v8/records/dialect.h"
#include "symbols/symbol_source.h"

namespace tickscope::internal {

// A shared-library record of any era.
struct LibraryRecord {
  std::string_view path;  // Still quoted or escaped.
  Mapping range;          // Where the code really lay.
  uint64_t slide = 0;
};

// Parses the record's fields, and undoes the mistakes that V8 makes in its range. What the record
// shows about the platform is kept in `dialect`, so records must come in the order of the log.
std::optional<LibraryRecord> ParseLibraryRecord(std::string_view fields, Dialect& dialect);

}  // namespace tickscope::internal

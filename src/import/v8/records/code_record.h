#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "model/ids.h"

namespace tickscope::internal {

// A code-creation record of any era. Its views point into the record.
struct CodeRecord {
  std::string_view type;
  int number_fields = 0;  // 0: neither kind nor time; 1: kind; 2: both.
  int32_t kind = -1;
  Micros time = 0;
  uint64_t address = 0;
  uint64_t size = 0;
  std::string_view name;  // As logged, with its quotes and escapes.
  std::optional<uint64_t> sfi_address;
  std::string_view marker;
};

// Returns nothing if the record is malformed. The fixed fields are read from the left and a
// function's address and tier marker from the right, so that the name between them may hold
// anything.
std::optional<CodeRecord> ParseCodeRecord(std::string_view fields);

}  // namespace tickscope::internal

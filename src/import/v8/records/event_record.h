#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "import/v8/scan/record.h"
#include "model/thread.h"

namespace tickscope::internal {

// A timer, clock, deoptimisation or inline-cache record of any era. Its views are still escaped.
struct EventRecord {
  Event::Kind kind = Event::Kind::kDeopt;  // Means nothing for an inline cache.
  std::optional<Micros> time;
  Micros duration = 0;
  std::string_view name;  // The timer, the kind of deoptimisation, or the property.
  uint64_t address = 0;   // Of the deoptimised code, or inside the code with the cache.

  uint64_t code_size = 0;
  int64_t inlining_id = -1;
  int64_t script_offset = -1;
  std::string_view position;
  std::string_view reason;

  uint32_t line = 0;
  uint32_t column = 0;
  uint64_t map = 0;
  char new_state = '\0';
};

bool IsEventRecord(RecordKind kind);
std::optional<EventRecord> ParseEventRecord(const Record& record);

}  // namespace tickscope::internal

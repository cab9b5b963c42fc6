#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/string_pool.h"
#include "model/code.h"

namespace tickscope::internal {

enum class LoggedCodeId : uint32_t {};

// A code object as the log described it. Most are never sampled, so nothing here is decoded.
struct LoggedCode {
  StringId type{};  // Strings are in the tracker's pool, with their escapes.
  StringId name{};
  int32_t kind = -1;
  char marker = '\0';
  bool is_function = false;
  bool is_pinned = false;  // Something refers to it, so it outlives its place in memory.
  uint64_t address = 0;
  uint64_t size = 0;
  Micros born = 0;
  SfiId sfi = kNo<SfiId>;         // Under the name it had then.
  SfiId sfi_object = kNo<SfiId>;  // The first name of the same object.

  int64_t script_id = -1;
  int64_t source_start = 0;
  int64_t source_end = 0;
  std::string positions;
  std::string inlinings;
  std::vector<SfiId> inlined;
  std::string disassembly;
  std::vector<CodeRegion> regions;

  CodeId row = kNo<CodeId>;  // Valid for the marker and the name of `row_sfi`.
  SfiId row_sfi = kNo<SfiId>;
};

// A SharedFunctionInfo under one name. An address that is used again gets another.
struct LoggedSfi {
  StringId name{};
  SfiId latest{};
  LoggedCodeId first_code{};
  int64_t script_id = -1;
  bool is_sampled = false;
};

// A row of the profile's code table that waits to be filled in.
struct PendingRow {
  CodeId row{};
  LoggedCodeId code{};
  SfiId latest_sfi{};
  char marker = '\0';
};

// All that a log said of its generated code.
struct LoggedCodeStore {
  StringPool strings;
  Table<LoggedCodeId, LoggedCode> code;
  Table<SfiId, LoggedSfi> sfis;
  std::vector<PendingRow> rows;
};

}  // namespace tickscope::internal

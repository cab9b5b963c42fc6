#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/string_pool.h"
#include "model/code.h"

// What a log says about its generated code, stored cheaply until the end of the log shows which
// code was sampled.

namespace tickscope::internal {

enum class LoggedCodeId : uint32_t {};

// What later records add to a code object.
struct LoggedSource {
  int64_t script_id = -1;
  int64_t start = 0;
  int64_t end = 0;
  std::string positions;
  std::string inlinings;
  std::vector<SfiId> inlined;
  std::string disassembly;
  std::vector<CodeRegion> regions;
};

// A code object as the log described it. Most are never sampled, so nothing here is decoded.
struct LoggedCode {
  StringId type{};  // Strings are in the tracker's pool, with their escapes.
  StringId name{};
  int32_t kind = -1;
  char marker = '\0';
  bool is_function = false;
  // A row or a closure refers to it, so its id is not reused when it dies.
  bool is_pinned = false;
  uint64_t address = 0;
  uint64_t size = 0;
  Micros born = 0;
  // Its SharedFunctionInfo, under the name that it had when the code was created.
  SfiId sfi = kNo<SfiId>;
  // The entry for the first name of that object, whose `latest` leads to its present name.
  SfiId sfi_object = kNo<SfiId>;

  // The row that was last handed out. A new marker, or another name than that of `row_sfi`, needs a
  // new one.
  CodeId row = kNo<CodeId>;
  SfiId row_sfi = kNo<SfiId>;

  // It is kept apart, so that all that resolving a tick reads is in one cache line.
  std::unique_ptr<LoggedSource> added;

  const LoggedSource& source() const {
    static const LoggedSource none;
    return added ? *added : none;
  }
  LoggedSource& EditSource() { return *(added ? added : added = std::make_unique<LoggedSource>()); }
};

// A SharedFunctionInfo under one name. If the log gives the same address another name, that name
// gets an entry of its own.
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

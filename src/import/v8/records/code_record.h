#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "import/v8/records/dialect.h"
#include "model/vocabulary.h"

// Parses a code-creation record, and splits the name in it into function, script and position.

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

// A line and column as V8 gives them. They include the script's offsets, so either may be 0 or
// less.
struct EnginePosition {
  int32_t line = 0;
  int32_t column = 0;
};

// What the name in a code-creation record says.
struct CodeName {
  FunctionKind kind = FunctionKind::kBuiltin;
  std::string label;  // The whole name, with quotes and escapes undone.
  std::string function;
  std::string file;
  // A function that starts before its file's first line has no line, and one that starts before
  // the first column of a line has column 1. `logged_position` keeps both numbers, if it has both.
  uint32_t line = 0;
  uint32_t column = 0;
  std::optional<EnginePosition> logged_position;
  char marker = '\0';  // V8 3.0 and 3.1 put the tier marker at the start of the name.
};

// The script URLs that a log has stated, as logged. Ordered by length first, which makes a lookup
// cheap however long a name is.
struct ShorterFirst {
  using is_transparent = void;
  bool operator()(std::string_view a, std::string_view b) const {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
  }
};
using LoggedUrls = std::set<std::string, ShorterFirst>;

CodeName DecodeCodeName(std::string_view type, int32_t kind, std::string_view logged_name,
                        const Dialect& dialect, const LoggedUrls& urls);

// Names code that is not a function's, such as a builtin. `label` is already unescaped.
CodeName NameGeneratedCode(std::string_view type, std::string label);

// A script's or library's path without its escapes. A library's then needs Latin1AsUtf8().
std::string DecodePath(std::string_view logged_path, const Dialect& dialect);

// The marker as V8's report prints it ("o*" and "*'" are '*'), or nothing if it is not known.
std::optional<char> PlainMarker(std::string_view marker);

Tier TierOf(FunctionKind function, int32_t kind, char marker);

}  // namespace tickscope::internal

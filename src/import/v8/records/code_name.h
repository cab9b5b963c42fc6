#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "import/v8/records/dialect.h"
#include "model/vocabulary.h"

// Splits the name in a code-creation record into function, script and position.

namespace tickscope::internal {

// What the name in a code-creation record says.
struct CodeName {
  FunctionKind kind = FunctionKind::kBuiltin;
  std::string label;  // The whole name, with quotes and escapes undone.
  std::string function;
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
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

// A script's or library's path without its escapes.
std::string DecodePath(std::string_view logged_path, const Dialect& dialect);

// The marker as V8's report prints it ("o*" and "*'" are '*'), or nothing if it is not known.
std::optional<char> PlainMarker(std::string_view marker);

Tier TierOf(FunctionKind function, int32_t kind, char marker);

}  // namespace tickscope::internal

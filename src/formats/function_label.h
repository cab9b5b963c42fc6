#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "source/source_function.h"

namespace tickscope::internal {

// For formats in which a function is one string: `name (file:line:column) [kind]`. What would break
// a line of folded stacks, or act on a terminal, is written as %XX.

struct LabelledFunction {
  std::string name;
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
  FunctionKind kind = FunctionKind::kJs;
  bool states_kind = false;  // Otherwise `kind` is judged from the name.
  // Only Linux's perf gives such a name, so the other bare names beside it are native too.
  bool is_from_perf = false;

  bool may_be_symbol() const { return !states_kind && line == 0 && kind != FunctionKind::kMarker; }
};

// Removes ":<number>" from the end of `text` and returns the number.
std::optional<uint32_t> TakeColonNumber(std::string_view& text);

// Takes any text. Parts that it lacks stay empty.
LabelledFunction ParseFunctionLabel(std::string_view label);

// Whether V8 would write this to perf's map of generated code: "JS:*taxOf /app/a.js:1:15" or
// "Builtin:ArrayMap". Some tools drop a function's type, and leave "*taxOf /app/a.js:1:15".
bool IsV8CodeLabel(std::string_view label);

// ParseFunctionLabel gives `function` back from either. The short one has only the parts needed.
std::string ShortLabel(const SourceFunction& function);
std::string FullLabel(const SourceFunction& function);

// The name, or "(anonymous app.js:12:5)", for tools that tell functions apart by name alone.
std::string DistinctName(const SourceFunction& function);

// The state that a made-up frame such as "(idle)" or "(garbage collector)" stands for.
std::optional<VmState> StateOfMarker(std::string_view name);

}  // namespace tickscope::internal

#pragma once

#include <string_view>

#include "source/source_function.h"

namespace tickscope::internal {

// How JavaScript spells the function that one of V8's builtins implements: "JSON.parse" for
// JsonParse or Builtin_JsonParse. Empty for every other function, such as V8's own helpers.
std::string_view JavaScriptSpelling(const SourceFunction& function);

// The name by which text shows a function that V8 or Node has named for itself: a builtin's
// spelling, or what a step of Node's loader does. Empty for every other function.
std::string_view EverydayName(const SourceFunction& function);

}  // namespace tickscope::internal

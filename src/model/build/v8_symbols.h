#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/vocabulary.h"

// What the native symbols of V8 tell a sampler that is outside it, such as perf or `attach`.

namespace tickscope::internal {

inline constexpr std::string_view kBuiltinSymbolPrefix = "Builtins_";

// The name that V8's log gives the builtin whose symbol is `name` after the prefix. The two differ
// only for the handlers of bytecodes.
std::string NameOfBuiltin(std::string_view name);

// The VM state within a function of this demangled name, if it is one that sets a state.
std::optional<VmState> StateWithinSymbol(std::string_view name);

}  // namespace tickscope::internal

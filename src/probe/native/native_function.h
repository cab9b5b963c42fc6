#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/vocabulary.h"

namespace tickscope::internal {

// A function in a binary, and what its name says about a stack that holds it.
struct NativeFunction {
  std::string name;  // Readable. A builtin is named as in V8's log.

  // V8 generated it. Builtins have no rules for unwinding, and many build no frame.
  bool is_builtin = false;
  bool is_bytecode_handler = false;
  bool is_interpreter = false;  // A return to it is a return into an interpreted function.
  bool is_native_call = false;  // The builtin only passes a call on to C++.

  bool interprets_regexp = false;  // It runs a regular expression that is not compiled yet.
  bool may_free_code = false;      // It is part of a full garbage collection.
  std::optional<VmState> state;    // What the engine is doing while the function is on a stack.
  std::optional<ThreadRole> role;  // Of the threads that have it on their stacks.
};

NativeFunction DescribeNativeFunction(std::string_view linker_name);

}  // namespace tickscope::internal

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "probe/native/binary.h"

namespace tickscope::internal {

// Where one build of V8 keeps things. Most numbers come from the `v8dbg_` constants that Node
// exports for debuggers. The others are built in for each version that has been tested, and no
// other version is read, because a wrong guess would give plausible wrong names.
struct V8Layout {
  int version = 0;  // 100 * major + minor.

  // Instance types. One that a version lacks is kNoType.
  static constexpr int kNoType = -2;
  struct {
    int code, code_wrapper, bytecode_array, interpreter_data, shared_function, scope_info, script,
        regexp, regexp_data, first_closure, last_closure;
  } type{};

  // Byte offsets of fields.
  struct {
    int deoptimization_data;  // Baseline code has its bytecode here.
    int positions;            // Baseline code has its table of bytecode offsets here.
    int start, flags, size;
  } code{};
  struct {
    int positions, first_bytecode;
  } bytecode{};
  struct {
    int name_or_scope, script;
  } shared{};
  int closure_shared = 0;

  // Indexes into a ScopeInfo, and into the array that describes optimised code.
  int first_scope_variable = 0;
  struct {
    int literals, shared, inlinings;
  } deoptimization{};

  int baseline_kind = 0;  // Maglev's and TurboFan's kinds of code follow it.
  int regexp_kind = 0;
  int wasm_frame = 0;
  int wasm_export_type = 0;  // The instance type of the data of an exported function.

  bool scope_starts_with_positions = false;  // Otherwise they follow its variables.
  bool positions_have_flag_bits = false;     // Otherwise the sign of a step is its only flag.

  // The size of each bytecode, for each of the three widths of operands in turn.
  std::string_view bytecode_sizes;
};

// The prefix of the symbols that only a binary with V8 in it exports.
inline constexpr std::string_view kV8ConstantPrefix = "v8dbg_";

// Throws Error, whose text is only the cause, for a build whose layout is not known. The layout
// points into the binary.
V8Layout ReadV8Layout(const Binary& binary);

}  // namespace tickscope::internal

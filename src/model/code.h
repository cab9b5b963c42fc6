#pragma once

#include <cstdint>
#include <vector>

#include "base/string_pool.h"
#include "model/ids.h"
#include "model/vocabulary.h"

namespace tickscope::internal {

// Lines and columns count from 1 throughout the model; 0 means not known.

struct Script {
  StringId url{};
  StringId source{};  // Empty unless recorded. Read it with SourceText().
  bool source_is_escaped = false;
  StringId source_map_url{};
  int64_t logged_id = -1;
};

// What a person wrote, or a native symbol. Equal content means the same row, across tiers and
// inputs.
struct Function {
  StringId name{};
  StringId file{};  // A script's URL or a library's path.
  uint32_t line = 0;
  uint32_t column = 0;
  FunctionKind kind = FunctionKind::kUnknown;
};

// Numbers V8's SharedFunctionInfo objects within one log.
enum class SfiId : uint32_t {};

struct InlinedFunction {
  FunctionId function = kNo<FunctionId>;  // kNo if the log never introduced it.
  ScriptId script = kNo<ScriptId>;
  SfiId sfi = kNo<SfiId>;
};

// V8's code-source-info, left undecoded until an output asks. Offsets count UTF-16 units.
struct SourceInfo {
  int64_t logged_script_id = -1;  // -1 if there was no such record.
  int64_t start = 0;
  int64_t end = 0;
  StringId positions{};  // Repeated C<code offset>O<script offset>[I<inlining id>].
  StringId inlinings{};  // Repeated F[<index into `inlined`>]O<script offset>[I<parent id>].
  std::vector<InlinedFunction> inlined;
};

// A named range of offsets in code, both ends included. Only V8 of 2008 logs them.
struct CodeRegion {
  StringId name{};
  uint64_t first = 0;
  uint64_t last = 0;
};

// One row of a bytecode listing. It lasts until the next row's offset.
struct Instruction {
  uint32_t offset = 0;
  uint32_t line = 0;
  StringId opcode{};
  StringId operands{};
};

// The words of a code-creation record, for the outputs that must repeat them.
struct CodeLabel {
  StringId type{};      // "JS", "Builtin", "BytecodeHandler"... Empty unless V8 logged the code.
  StringId name{};      // With script and position, escapes undone.
  StringId sfi_name{};  // The latest name given to its SharedFunctionInfo.
  char marker = '\0';   // ~ ^ + or *.
  SfiId sfi = kNo<SfiId>;
  int32_t kind = -1;  // Its meaning changes between V8 versions.
};

// One compiled version of a function. A move changes no row; a new tier is a new row.
struct Code {
  FunctionId function = kNo<FunctionId>;
  Tier tier = Tier::kNone;
  bool is_bytecode_handler = false;  // The part of V8's interpreter that executes one opcode.
  ScriptId script = kNo<ScriptId>;
  uint64_t address = 0;  // Where it was created. Not its identity.
  uint64_t size = 0;
  Micros born = 0;
  CodeLabel label;
  SourceInfo source;
  StringId disassembly{};  // V8's code-disassemble text, still escaped.
  std::vector<CodeRegion> regions;
  std::vector<Instruction> listing;  // By offset. Not for V8, which has `disassembly`.
};

// A position in code.
struct Frame {
  CodeId code = kNo<CodeId>;
  bool is_caller = false;   // `offset` is then where the call returns to.
  bool is_inlined = false;  // For formats that list inlined calls as frames.
  uint64_t offset = 0;      // In code of unknown kind, the address itself.
  uint32_t line = 0;        // For formats that give lines outright.
  uint32_t column = 0;
};

}  // namespace tickscope::internal

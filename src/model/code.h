#pragma once

#include <cstdint>
#include <vector>

#include "base/string_pool.h"
#include "model/ids.h"
#include "model/vocabulary.h"

// The rows of a profile that describe the program: its scripts, functions, compiled code and
// frames.

namespace tickscope::internal {

// Lines and columns count from 1 throughout the model; 0 means not known.

struct Script {
  // As the engine logged it. Functions may be shown under another name, such as a sourceURL.
  StringId url{};
  StringId source{};  // Empty unless recorded. Read it with SourceText().
  bool source_is_escaped = false;
  StringId source_map_url{};
  int64_t logged_id = -1;
  // What the engine adds to the lines of the text, and to the columns of its first line, because
  // the embedder said that the text starts there: the `lineOffset` and `columnOffset` of Node's vm.
  // The positions of functions and frames include them. Either may be negative.
  int32_t line_offset = 0;
  int32_t column_offset = 0;
};

// A function that a person wrote, or a native symbol. Functions with equal fields share one row,
// whatever tier they ran in and whichever input they came from.
struct Function {
  StringId name{};
  StringId file{};  // A script's URL or a library's path.
  uint32_t line = 0;
  uint32_t column = 0;
  FunctionKind kind = FunctionKind::kUnknown;
};

// Identifies a SharedFunctionInfo (SFI) within one log. That is the V8 object which all closures
// and all compiled versions of one function share.
enum class SfiId : uint32_t {};

struct InlinedFunction {
  FunctionId function = kNo<FunctionId>;  // kNo if the log never introduced it.
  ScriptId script = kNo<ScriptId>;
  SfiId sfi = kNo<SfiId>;
};

// The fields of V8's code-source-info record, which maps offsets in code to offsets in its script.
// The tables stay undecoded until an output needs them. Script offsets count UTF-16 units.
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

// One row of a bytecode listing. The instruction extends to the offset of the next row.
struct Instruction {
  uint32_t offset = 0;
  uint32_t line = 0;
  StringId opcode{};
  StringId operands{};
};

// The text of a code-creation record, for the outputs that must repeat it as V8 wrote it.
struct CodeLabel {
  StringId type{};      // "JS", "Builtin", "BytecodeHandler"... Empty unless V8 logged the code.
  StringId name{};      // Unescaped, with script and position. For a library, its path.
  StringId sfi_name{};  // The latest name given to its SharedFunctionInfo.
  char marker = '\0';   // The tier marker: ~ ^ + or *.
  SfiId sfi = kNo<SfiId>;
  // V8's number for the kind of code. Its meaning changes between versions.
  int32_t kind = -1;
};

// One compiled version of a function. Code that moves in memory keeps its row, while a function
// that is compiled for another tier gets a new one.
struct Code {
  FunctionId function = kNo<FunctionId>;
  Tier tier = Tier::kNone;
  bool is_bytecode_handler = false;  // The part of V8's interpreter that executes one opcode.
  // It comes from V8's CPU profiler, so its lines and columns are those of the text that ran, with
  // no source map applied.
  bool is_from_cpu_profiler = false;
  ScriptId script = kNo<ScriptId>;
  // Where it was created. Addresses are reused, so this does not identify it.
  uint64_t address = 0;
  uint64_t size = 0;
  Micros born = 0;
  CodeLabel label;
  SourceInfo source;
  StringId disassembly{};  // V8's code-disassemble text, still escaped.
  std::vector<CodeRegion> regions;
  // Sorted by offset. Empty for V8, which gives `disassembly` instead.
  std::vector<Instruction> listing;
};

// A position in code.
struct Frame {
  CodeId code = kNo<CodeId>;
  bool is_caller = false;       // `offset` is then where the call returns to.
  bool is_inlined = false;      // For formats that list inlined calls as frames.
  bool is_approximate = false;  // `line` may be another line of the function than the running one.
  // The frame is the innermost of a garbage collection whose callers were inferred before the
  // profile was stored.
  bool has_inferred_callers = false;
  uint64_t offset = 0;  // In code of unknown kind, the address itself.
  uint32_t line = 0;    // For formats that give lines outright.
  uint32_t column = 0;
};

}  // namespace tickscope::internal

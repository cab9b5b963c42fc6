#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "source/source_file.h"
#include "view/view.h"

namespace tickscope::internal {

// Questions about the user's source. Answers are cached in the view and last as long as it does,
// so two threads must not ask about the same view at once.

// The text of a file that the view names: from the profile, a source map, or else the disk. Null
// if none of them has it.
const SourceFile* TextOfFile(const View& view, std::string_view file);

// The start of one line of that text, cheap however large the script is. Empty if there is none.
std::string LineOfFile(const View& view, std::string_view file, uint32_t line);

// Why some code has no line.
enum class NoLine : uint8_t {
  kNotInFormat,  // The input gives none for this frame.
  kNotLogged,    // The log has no position table for the code.
  kNotKept,      // The table is empty, as for some baseline and Maglev code.
  kNoText,       // Offsets are known, but not the text that they count in.
  kNoColumn,     // A generated line is known, but it stands for many original ones.
  kNoOriginal,   // A transpiler added the code, and its output has no name of its own.
};
inline constexpr size_t kNoLineCount = 6;

// A position as the user knows it, with source maps applied.
struct SourcePlace {
  ViewFunction function;  // Without a tier.
  // Its row in the view; kNo if it has none, and always at Detail::kTier.
  ViewFunctionId function_id = kNo<ViewFunctionId>;
  std::string_view file;
  uint32_t line = 0;  // 0 if not known.
  uint32_t column = 0;
};

// Where a script offset in `code` lies, in the function that `inlining_id` names, or in the code's
// own if that is negative. The line is 0 if the script's text cannot be had.
SourcePlace PlaceOfOffset(const View& view, CodeId code, int64_t inlining_id,
                          int64_t script_offset);

// Where a line and column of the script that the engine ran lie. Both count from 1; 0 is unknown.
SourcePlace PlaceOfPosition(const View& view, FunctionId function, uint32_t line, uint32_t column);

}  // namespace tickscope::internal

#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "source/script_text.h"

namespace tickscope::internal {

// The lines and columns that V8's CPU profiler gave for one script. Such a profile holds neither
// the script's text nor offsets into it, so these are the only evidence of which text ran.
struct ProfiledPositions {
  struct FunctionStart {
    std::string_view name;
    LineColumn position;
  };
  std::vector<FunctionStart> functions;
  std::vector<uint32_t> sampled_lines;  // One for each sample that has a line.

  bool empty() const { return functions.empty() && sampled_lines.empty(); }
};

// Whether `text` could be the script that gave `positions`: a function can start at each function's
// position, and nearly all samples are on lines with code. This is a heuristic, which misses a
// change that moves no sampled function. A wrapper of `wrapper_units` may have preceded the text.
bool PositionsFit(const ProfiledPositions& positions, ScriptText& text, uint32_t wrapper_units);

}  // namespace tickscope::internal

#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "probe/v8/layout.h"
#include "source/position_table.h"

// Decodes the tables in which V8 says where its code came from. A function returns nothing if its
// input is not such a table.

namespace tickscope::internal {

using PositionEntries = std::vector<PositionTable::Entry>;

// A table of source positions, of bytecode or of optimised code.
std::optional<PositionEntries> DecodePositions(std::string_view table, const V8Layout& layout);

// The calls that were inlined into optimised code. `function` indexes the code's literals.
std::vector<PositionTable::Inlining> DecodeInlinings(std::string_view rows);

// The positions of baseline code. It keeps none itself, but `lengths` lists how much machine code
// its prologue and then each bytecode became.
std::optional<PositionEntries> PlaceBaselineCode(std::string_view lengths,
                                                 std::string_view bytecode,
                                                 const PositionTable& bytecode_positions,
                                                 const V8Layout& layout);

}  // namespace tickscope::internal

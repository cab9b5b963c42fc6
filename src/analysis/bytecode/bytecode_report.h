#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/bytecode/listings.h"
#include "source/source_reader.h"
#include "view/view.h"

namespace tickscope::internal {

// Samples, and those of them that were taken in a call to host code.
struct CallSplit {
  Weight all;
  Weight in_call;
};

// A function's bytecode, over all its tiers. Its weight is the function's own time.
struct BytecodeBlock {
  struct Row {
    ListedInstruction instruction;  // Without a listing: only the offset and the line.
    CallSplit weight;
  };
  struct Line {
    uint32_t line = 0;
    Weight weight;
  };

  ViewFunctionId function{};
  Weight weight;
  std::array<Weight, kTierNames.size()> tiers{};
  bool has_listing = false;
  std::vector<Row> rows;    // By offset.
  std::vector<Line> lines;  // Hottest first.
  Weight without_instruction;
  Weight without_line;
};

struct OpcodeRow {
  std::string name;
  CallSplit weight;
};

// What limits the figures of one kind of engine.
struct EngineCoverage {
  Weight in_blocks;
  Weight compiled;         // In a tier above the interpreter.
  Weight without_listing;  // For V8, of the interpreted ones.
};

struct BytecodeReport {
  std::vector<BytecodeBlock> blocks;  // Hottest first, as are the opcodes.
  std::vector<OpcodeRow> opcodes;
  Weight placed;  // In a block.
  Weight with_opcode;
  bool knows_in_call = false;
  uint64_t lost_ticks = 0;
  std::array<EngineCoverage, 4> by_sampler{};

  const EngineCoverage& Of(SamplerKind kind) const { return by_sampler[static_cast<size_t>(kind)]; }
};

// Where one sample was counted: indexes into the report's blocks and opcodes, or -1 for none.
struct CountedSample {
  int32_t block = -1;
  int32_t opcode = -1;
  std::optional<uint32_t> offset;  // Of its row in the block.
  Tier tier = Tier::kNone;
};

// Needs a view at Detail::kLine. If `counted` is given, it gets an entry for each of the view's
// samples.
BytecodeReport BuildBytecodeReport(const View& view, SourceReader& sources,
                                   const ListingsByHash& listings,
                                   std::vector<CountedSample>* counted = nullptr);

}  // namespace tickscope::internal

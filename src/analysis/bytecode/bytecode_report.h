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

// The result of `tickscope bytecode`: own time by function, instruction and opcode.

// A weight, and the part of it that was spent in calls from the bytecode to native code.
struct CallSplit {
  Weight all;
  Weight in_call;
};

// A function's bytecode, over all its tiers. Its weight is the function's own time.
struct BytecodeBlock {
  struct Row {
    ListedInstruction instruction;  // Without a listing, it has only an offset and a line.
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
  size_t arrival = 0;  // How many other blocks were sampled before this one was.
};

struct OpcodeRow {
  std::string name;
  CallSplit weight;
  size_t arrival = 0;
};

// How much of one kind of sampler's time could not be placed exactly, and why. Notes report it.
struct EngineCoverage {
  Weight in_blocks;
  Weight compiled;         // In a tier above the interpreter.
  Weight without_listing;  // In code with no listing. For V8, only interpreted samples count.
};

struct BytecodeReport {
  std::vector<BytecodeBlock> blocks;  // Hottest first, as are the opcodes.
  std::vector<OpcodeRow> opcodes;
  Weight placed;  // The samples that were counted in a block.
  Weight with_opcode;
  bool knows_in_call = false;  // Some sample had a listing, so `in_call` weights are worth showing.
  uint64_t lost_ticks = 0;
  std::array<EngineCoverage, 4> by_sampler{};

  const EngineCoverage& Of(SamplerKind kind) const { return by_sampler[Index(kind)]; }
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

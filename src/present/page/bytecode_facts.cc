#include <algorithm>
#include <vector>

#include "analysis/bytecode/bytecode_report.h"
#include "base/lists.h"
#include "base/text/unicode.h"
#include "present/page/facts.h"
#include "present/words/bytecode_caveats.h"

namespace tickscope::internal {
namespace {

bool RecordsBytecode(const View& view) {
  const Profile& profile = *view.profile;
  const auto samples_offsets = [](const Thread& thread) {
    const SamplerKind sampler = thread.sampler;
    return sampler == SamplerKind::kJavaScriptCore || sampler == SamplerKind::kEmbedded;
  };
  return view.AnyThread(samples_offsets) || AnyOf(profile.code, [&](const Code& code) {
           return !profile.strings[code.disassembly].empty();
         });
}

// The block must have a row at this offset.
int64_t RowAtOffset(const BytecodeBlock& block, uint32_t offset) {
  const auto is_before = [&](const auto& row) { return row.instruction.offset < offset; };
  return std::partition_point(block.rows.begin(), block.rows.end(), is_before) - block.rows.begin();
}

void AddPlacementColumns(const BytecodeReport& report, const std::vector<CountedSample>& samples,
                         PageColumns& columns) {
  PageColumn& blocks = columns["sampleBlock"];
  PageColumn& instructions = columns["sampleInstruction"];
  PageColumn& opcodes = columns["sampleOpcode"];
  PageColumn& tiers = columns["sampleTier"];
  for (const CountedSample& sample : samples) {
    const bool has_row = sample.block >= 0 && sample.offset;
    blocks.Add(sample.block);
    instructions.Add(has_row ? RowAtOffset(report.blocks[sample.block], *sample.offset) : -1);
    opcodes.Add(sample.opcode);
    tiers.Add(static_cast<int64_t>(sample.tier));
  }
}

}  // namespace

void WritePageBytecode(const View& view, SourceReader& sources, const ListingsByHash& listings,
                       bool with_operands, PageIds& ids, PageColumns& columns, PageCaveats& caveats,
                       JsonWriter& json) {
  if (!RecordsBytecode(view)) {
    json.Null();
    return;
  }
  std::vector<CountedSample> samples;
  const BytecodeReport report = BuildBytecodeReport(view, sources, listings, &samples);
  AddPlacementColumns(report, samples, columns);
  caveats["bytecode"] = BytecodeCaveats(view, report);

  json.BeginObject().List("tiers", kTierNames).Key("opcodes").BeginArray();
  for (const OpcodeRow& opcode : report.opcodes) json.Value(Printable(opcode.name));
  json.EndArray().Key("blocks").BeginArray();
  for (const BytecodeBlock& block : report.blocks) {
    json.BeginObject().Field("fn", ids.FunctionId(block.function));
    json.Field("hasListing", block.has_listing).Key("rows").BeginArray();
    for (const BytecodeBlock::Row& row : block.rows) {
      const ListedInstruction& listed = row.instruction;
      json.BeginArray().Value(listed.offset).Value(listed.line);
      json.Value(Printable(with_operands ? listed.text : listed.opcode)).EndArray();
    }
    json.EndArray().EndObject();
  }
  json.EndArray().EndObject();
}

}  // namespace tickscope::internal

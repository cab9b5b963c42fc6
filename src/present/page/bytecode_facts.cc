#include "present/page/bytecode_facts.h"

#include <algorithm>
#include <map>

#include "analysis/bytecode/bytecode_report.h"
#include "analysis/bytecode/placement.h"
#include "base/text/unicode.h"

namespace tickscope::internal {
namespace {

bool RecordsBytecode(const View& view) {
  const Profile& profile = *view.profile;
  const auto samples_offsets = [](const Thread& thread) {
    const SamplerKind sampler = thread.sampler;
    return sampler == SamplerKind::kJavaScriptCore || sampler == SamplerKind::kEmbedded;
  };
  return view.AnyThread(samples_offsets) ||
         std::any_of(profile.code.begin(), profile.code.end(),
                     [&](const Code& code) { return !profile.strings[code.disassembly].empty(); });
}

// The row at exactly this offset, or -1.
int64_t RowAtOffset(const BytecodeBlock& block, uint32_t offset) {
  const auto row = std::partition_point(block.rows.begin(), block.rows.end(), [&](const auto& at) {
    return at.instruction.offset < offset;
  });
  const bool is_found = row != block.rows.end() && row->instruction.offset == offset;
  return is_found ? row - block.rows.begin() : -1;
}

// Finds the block of a report that a sample was counted in.
class BlockFinder {
 public:
  explicit BlockFinder(const BytecodeReport& report) : report_(report) {
    for (size_t i = 0; i < report.blocks.size(); ++i)
      by_function_[report.blocks[i].function].push_back(static_cast<int64_t>(i));
  }

  // A function has several blocks only if its listings differ. -1 if it has none.
  int64_t Find(ViewFunctionId function, const Listing* listing) {
    const std::vector<int64_t>& blocks = by_function_[function];
    if (blocks.size() < 2 || listing == nullptr) return blocks.empty() ? -1 : blocks.front();
    const auto [at, is_new] = by_listing_.try_emplace({function, listing}, blocks.front());
    for (size_t i = 0; is_new && i < blocks.size(); ++i) {
      if (Lists(report_.blocks[blocks[i]], *listing)) at->second = blocks[i];
    }
    return at->second;
  }

 private:
  static bool Lists(const BytecodeBlock& block, const Listing& listing) {
    return std::all_of(listing.begin(), listing.end(), [&](const ListedInstruction& listed) {
      const int64_t row = RowAtOffset(block, listed.offset);
      return row >= 0 && block.rows[row].instruction.text == listed.text;
    });
  }

  const BytecodeReport& report_;
  std::map<ViewFunctionId, std::vector<int64_t>> by_function_;
  std::map<std::pair<ViewFunctionId, const Listing*>, int64_t> by_listing_;
};

void AddPlacementColumns(const View& view, const BytecodeReport& report, BytecodePlacer& placer,
                         PageColumns& columns) {
  std::map<std::string_view, int64_t> opcode_ids = {{"", -1}};
  for (size_t i = 0; i < report.opcodes.size(); ++i)
    opcode_ids[report.opcodes[i].name] = static_cast<int64_t>(i);
  BlockFinder finder(report);
  PageColumn& blocks = columns["sampleBlock"];
  PageColumn& instructions = columns["sampleInstruction"];
  PageColumn& opcodes = columns["sampleOpcode"];
  PageColumn& tiers = columns["sampleTier"];
  for (const ViewSample& sample : view.samples) {
    const bool is_busy = IsBusy(sample.state());
    const Placement place = is_busy ? placer.Place(sample) : Placement();
    const PathId owner = view.OwnerOf(sample.path);
    const bool is_placed = is_busy && owner != PathTree::kRoot && !place.is_outside_block;
    const int64_t block = is_placed ? finder.Find(view.FunctionIdAt(owner), place.listing) : -1;
    blocks.Add(block);
    instructions.Add(block >= 0 && place.offset ? RowAtOffset(report.blocks[block], *place.offset)
                                                : -1);
    opcodes.Add(opcode_ids.try_emplace(place.opcode, -1).first->second);
    tiers.Add(static_cast<int64_t>(place.tier));
  }
}

}  // namespace

void WritePageBytecode(const View& view, SourceReader& sources, const ListingsByHash& listings,
                       bool with_operands, PageIds& ids, PageColumns& columns, JsonWriter& json) {
  if (!RecordsBytecode(view)) {
    json.Null();
    return;
  }
  const BytecodeReport report = BuildBytecodeReport(view, sources, listings);
  BytecodePlacer placer(sources, listings);
  AddPlacementColumns(view, report, placer, columns);

  json.BeginObject().Key("tiers").BeginArray();
  for (std::string_view tier : kTierNames) json.Value(tier);
  json.EndArray().Key("opcodes").BeginArray();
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

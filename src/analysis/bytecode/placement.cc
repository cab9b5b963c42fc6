#include "analysis/bytecode/placement.h"

#include <utility>

#include "model/listing.h"
#include "source/source_reader.h"

namespace tickscope::internal {
namespace {

Listing ListingFromRows(const Code& code, const StringPool& strings) {
  Listing listing;
  for (const Instruction& row : code.listing) {
    const std::string opcode(strings[row.opcode]);
    std::string text = opcode;
    if (row.operands != StringId::kEmpty) text.append(" ").append(strings[row.operands]);
    listing.push_back({row.offset, row.line, -1, opcode, std::move(text)});
  }
  return listing;
}

void PlaceAt(const ListedInstruction& instruction, Placement& placement) {
  placement.offset = instruction.offset;
  placement.opcode = instruction.opcode;
}

// Places a sample that V8 took in a bytecode handler. V8 saves the offset only when a handler calls
// out, so only the opcode is certain. The saved instruction is trusted if it has that opcode.
// Otherwise the instruction is known if it is the block's only one with the opcode, and the line is
// known if all those with the opcode are on one line.
void PlaceByOpcode(const Listing& listing, const ListedInstruction* saved, Placement& placement) {
  const ListedInstruction* found = nullptr;
  if (saved != nullptr && saved->opcode == placement.opcode && saved != &listing.front()) {
    placement.offset = saved->offset;
    placement.line = saved->line;
    return;
  }
  for (const ListedInstruction& candidate : listing) {
    if (candidate.opcode != placement.opcode) continue;
    placement.offset = found == nullptr ? std::optional(candidate.offset) : std::nullopt;
    placement.line = found == nullptr || placement.line == candidate.line ? candidate.line : 0;
    found = &candidate;
  }
}

}  // namespace

BytecodePlacer::BytecodePlacer(SourceReader& sources, const ListingsByHash& by_hash)
    : sources_(sources), profile_(sources.profile()), by_hash_(by_hash) {}

Placement BytecodePlacer::Place(const ViewSample& sample) {
  const SamplerKind sampler = profile_.threads[sample.thread].sampler;
  Placement placement;
  const Code& leaf = profile_.CodeOf(sample.row->stack);
  const FunctionKind leaf_kind = profile_.functions[leaf.function].kind;
  if (leaf.is_bytecode_handler) placement.opcode = V8OpcodeOf(profile_.strings[leaf.label.name]);
  placement.is_outside_block =
      sampler == SamplerKind::kEmbedded && leaf_kind == FunctionKind::kUnknown;
  // A GC sample's borrowed frame says where the code was at an earlier sample, so it is not used.
  if (sample.owner_frame == kNo<FrameId> || sample.donor() != nullptr || placement.is_outside_block)
    return placement;
  const Frame& frame = profile_.frames[sample.owner_frame];
  placement.tier = profile_.code[frame.code].tier;
  placement.listing = ListingOf(frame.code);
  placement.in_call = !IsScripted(leaf_kind) && placement.opcode.empty();
  if (sampler == SamplerKind::kV8) {
    PlaceInV8(frame, leaf, placement);
  } else if (sampler != SamplerKind::kOther && frame.offset < kNoBytecodeIndex) {
    placement.offset = frame.offset;
    if (placement.listing == nullptr) return placement;
    if (const auto* row = InstructionAt(*placement.listing, frame.offset)) PlaceAt(*row, placement);
  }
  return placement;
}

void BytecodePlacer::PlaceInV8(const Frame& frame, const Code& leaf, Placement& placement) const {
  if (placement.tier != Tier::kInterpreted) return;
  const bool in_handler = !placement.opcode.empty();
  if (in_handler) placement.line = 0;
  if (placement.listing == nullptr) return;
  const ListedInstruction* saved = InstructionAt(*placement.listing, frame.offset);
  if (in_handler) return PlaceByOpcode(*placement.listing, saved, placement);
  // An offset at the first instruction is the frame's initial value, and may never have been
  // updated.
  const bool is_known = profile_.functions[leaf.function].kind != FunctionKind::kUnknown;
  if (is_known && saved != nullptr && saved != &placement.listing->front())
    PlaceAt(*saved, placement);
}

// Turns V8's script offsets into lines, and applies source maps.
Listing BytecodePlacer::WithUsersLines(CodeId id, Listing listing) const {
  std::pair<int64_t, uint32_t> last_asked = {-1, 0};
  uint32_t line = 0;
  for (ListedInstruction& row : listing) {
    const std::pair asked = {row.script_offset, row.line};
    if (std::exchange(last_asked, asked) != asked) {
      const SourcePlace place =
          row.script_offset >= 0
              ? sources_.PlaceOfOffset(id, -1, row.script_offset)
              : sources_.PlaceOfPosition(profile_.code[id].function, row.line, 0);
      line = place.file == place.function.file ? place.line : 0;
    }
    row.line = line;
  }
  return listing;
}

const Listing* BytecodePlacer::ListingOf(CodeId id) {
  auto [at, is_new] = listings_.try_emplace(id, nullptr);
  if (!is_new) return at->second;
  const Code& code = profile_.code[id];
  const Listing* listing = nullptr;
  if (const auto found = by_hash_.find(profile_.strings[code.label.sfi_name]);
      found != by_hash_.end()) {
    listing = &found->second;
  } else if (!code.listing.empty()) {
    listing = &decoded_.emplace_back(WithUsersLines(id, ListingFromRows(code, profile_.strings)));
  } else if (code.disassembly != StringId::kEmpty) {
    listing = &decoded_.emplace_back(
        WithUsersLines(id, ParseV8Disassembly(profile_.strings[code.disassembly])));
  }
  return at.value() = listing != nullptr && !listing->empty() ? listing : nullptr;
}

}  // namespace tickscope::internal

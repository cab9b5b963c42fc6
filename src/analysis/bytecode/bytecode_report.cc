#include "analysis/bytecode/bytecode_report.h"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>
#include <utility>

#include "analysis/bytecode/placement.h"
#include "base/hash_map.h"
#include "base/lists.h"

namespace tickscope::internal {
namespace {

void AddToSplit(Weight weight, bool in_call, CallSplit& split) {
  split.all += weight;
  if (in_call) split.in_call += weight;
}

// A stable sort that returns each row's new index, by its old one.
template <typename Row, typename Key, typename Name>
std::vector<int32_t> RankAndTrack(std::vector<Row>& rows, const Key& key, const Name& name) {
  RankBy(rows, key, name);
  std::vector<int32_t> indexes(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) indexes[rows[i].arrival] = static_cast<int32_t>(i);
  return indexes;
}

class BytecodeCounter {
 public:
  explicit BytecodeCounter(const View& view) : view_(view) {}

  CountedSample Add(PathId path, const Placement& placement, SamplerKind sampler, Weight weight) {
    CountedSample counted{.offset = placement.offset, .tier = placement.tier};
    if (!placement.opcode.empty()) {
      const auto [at, is_new] = opcode_ids_.try_emplace(placement.opcode, report_.opcodes.size());
      if (is_new)
        report_.opcodes.push_back({.name = std::string(placement.opcode), .arrival = at->second});
      AddToSplit(weight, placement.in_call, report_.opcodes[at->second].weight);
      counted.opcode = static_cast<int32_t>(at->second);
      report_.with_opcode += weight;
    }
    const PathId owner = view_.OwnerOf(path);
    if (owner == PathTree::kRoot || placement.is_outside_block) return counted;
    const Location& location = view_.LocationAt(owner);
    const bool is_in_own_file = location.file == view_.functions[location.function].file;
    OpenBlock& open = BlockFor(location.function, placement.listing);
    counted.block = static_cast<int32_t>(&open - blocks_.data());
    AddToBlock(open, placement, placement.line.value_or(is_in_own_file ? location.line : 0),
               weight);

    report_.placed += weight;
    report_.knows_in_call |= placement.listing != nullptr;
    EngineCoverage& coverage = report_.by_sampler[Index(sampler)];
    coverage.in_blocks += weight;
    if (placement.tier > Tier::kInterpreted) coverage.compiled += weight;
    const bool could_be_listed =
        sampler == SamplerKind::kV8 ? placement.tier == Tier::kInterpreted : !!placement.offset;
    if (could_be_listed && placement.listing == nullptr) coverage.without_listing += weight;
    return counted;
  }

  // Sorting moves the blocks and opcodes, so the indexes that Add() returned are updated.
  BytecodeReport Finish(std::span<CountedSample> counted) && {
    for (OpenBlock& open : blocks_) report_.blocks.push_back(Close(open));
    const auto block_indexes =
        RankAndTrack(report_.blocks, &BytecodeBlock::weight,
                     [&](const BytecodeBlock& block) { return view_.functions[block.function]; });
    const auto opcode_indexes = RankAndTrack(
        report_.opcodes, [](const OpcodeRow& row) { return row.weight.all; }, &OpcodeRow::name);
    for (CountedSample& sample : counted) {
      if (sample.block >= 0) sample.block = block_indexes[sample.block];
      if (sample.opcode >= 0) sample.opcode = opcode_indexes[sample.opcode];
    }
    for (const ViewThread& thread : view_.threads) report_.lost_ticks += thread.row->lost_ticks;
    return std::move(report_);
  }

 private:
  struct OpenBlock {
    BytecodeBlock block;
    const Listing* listing = nullptr;
    std::map<uint32_t, BytecodeBlock::Row> rows;
    std::map<uint32_t, Weight> lines;
  };

  // Functions can agree in name and place yet differ in bytecode, as evaluated strings do. Samples
  // that have no listing join the function's first block.
  OpenBlock& BlockFor(ViewFunctionId function, const Listing* listing) {
    auto [at, is_new] = by_listing_.try_emplace({function, reinterpret_cast<uintptr_t>(listing)});
    if (!is_new) return blocks_[at->second];
    std::vector<size_t>& candidates = by_function_[function];
    auto same = std::find_if(candidates.begin(), candidates.end(), [&](size_t index) {
      const Listing* known = blocks_[index].listing;
      return listing == nullptr || known == nullptr || *known == *listing;
    });
    if (same == candidates.end()) {
      same = candidates.insert(same, blocks_.size());
      blocks_.push_back({.block = {.function = function, .arrival = blocks_.size()}});
    }
    OpenBlock& open = blocks_[at.value() = *same];
    if (open.listing == nullptr) open.listing = listing;
    return open;
  }

  static void AddToBlock(OpenBlock& open, const Placement& placement, uint32_t line,
                         Weight weight) {
    open.block.weight += weight;
    open.block.tiers[Index(placement.tier)] += weight;
    (line != 0 ? open.lines[line] : open.block.without_line) += weight;
    if (!placement.offset) {
      open.block.without_instruction += weight;
      return;
    }
    BytecodeBlock::Row& row = open.rows[*placement.offset];
    row.instruction.offset = *placement.offset;
    row.instruction.line = std::max(row.instruction.line, line);
    AddToSplit(weight, placement.in_call, row.weight);
  }

  static BytecodeBlock Close(OpenBlock& open) {
    BytecodeBlock& block = open.block;
    block.has_listing = open.listing != nullptr;
    for (size_t i = 0; block.has_listing && i < open.listing->size(); ++i) {
      ListedInstruction listed = (*open.listing)[i];
      ListedInstruction& shown = open.rows[listed.offset].instruction;
      if (listed.line == 0) listed.line = shown.line;
      shown = std::move(listed);
    }
    for (auto& [offset, row] : open.rows) block.rows.push_back(std::move(row));
    for (const auto& [line, weight] : open.lines) block.lines.push_back({line, weight});
    RankBy(block.lines, &BytecodeBlock::Line::weight);
    return std::move(block);
  }

  const View& view_;
  BytecodeReport report_;
  std::vector<OpenBlock> blocks_;
  HashMap<std::tuple<ViewFunctionId, uintptr_t>, size_t> by_listing_;
  HashMap<ViewFunctionId, std::vector<size_t>> by_function_;
  std::map<std::string_view, size_t> opcode_ids_;
};

}  // namespace

BytecodeReport BuildBytecodeReport(const View& view, SourceReader& sources,
                                   const ListingsByHash& listings,
                                   std::vector<CountedSample>* counted) {
  BytecodePlacer placer(sources, listings);
  BytecodeCounter counter(view);
  for (const ViewSample& sample : view.samples) {
    const SamplerKind sampler = view.profile->threads[sample.thread].sampler;
    const CountedSample where =
        IsBusy(sample.state())
            ? counter.Add(sample.path, placer.Place(sample), sampler, sample.weight())
            : CountedSample();
    if (counted != nullptr) counted->push_back(where);
  }
  return std::move(counter).Finish(counted != nullptr ? std::span(*counted)
                                                      : std::span<CountedSample>());
}

}  // namespace tickscope::internal

#include "probe/v8/tables.h"

#include "symbols/objects/byte_reader.h"

namespace tickscope::internal {
namespace {

// Takes a number that is written in groups of seven bits, lowest first.
std::optional<uint64_t> TakeNumber(std::string_view& bytes) {
  uint64_t value = 0;
  for (int shift = 0; shift < 56 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    value |= uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return value;
  }
  return std::nullopt;
}

// A signed number has its sign in the lowest bit.
int64_t Signed(uint64_t number) { return static_cast<int64_t>((number >> 1) ^ (0 - (number & 1))); }

// The script offset and the inlining id are each stored plus one, so that 0 means none.
PositionTable::Position Unpack(uint64_t position) {
  return {static_cast<int32_t>((position >> 1) & 0x3fff'ffff) - 1,
          static_cast<int32_t>((position >> 31) & 0xffff) - 1};
}

}  // namespace

std::optional<PositionEntries> DecodePositions(std::string_view table, const V8Layout& layout) {
  PositionEntries entries;
  int64_t code_offset = -1;  // That of a function's entry, before its first bytecode.
  uint64_t position = 0;
  while (!table.empty()) {
    const std::optional<uint64_t> code_step = TakeNumber(table);
    const std::optional<uint64_t> position_step = TakeNumber(table);
    if (!code_step || !position_step) return std::nullopt;
    code_offset += static_cast<int64_t>(*code_step >> (layout.positions_have_flag_bits ? 2 : 1));
    position += Signed(*position_step);
    if (code_offset > INT32_MAX || position >> 47 != 0) return std::nullopt;
    entries.push_back({static_cast<int32_t>(code_offset), Unpack(position)});
  }
  return entries;
}

std::vector<PositionTable::Inlining> DecodeInlinings(std::string_view rows) {
  constexpr size_t kRowBytes = 16;
  std::vector<PositionTable::Inlining> inlinings;
  for (; rows.size() >= kRowBytes; rows.remove_prefix(kRowBytes))
    inlinings.push_back(
        {static_cast<int32_t>(ByteReader(rows).U32(8)), Unpack(ByteReader(rows).U64(0))});
  return inlinings;
}

std::optional<PositionEntries> PlaceBaselineCode(std::string_view lengths,
                                                 std::string_view bytecode,
                                                 const PositionTable& bytecode_positions,
                                                 const V8Layout& layout) {
  // The first four bytecodes are prefixes. They make the next one's operands wide and extra wide in
  // turn.
  constexpr size_t kPrefixCount = 4;
  const size_t bytecode_count = layout.bytecode_sizes.size() / 3;
  const auto byte_at = [](std::string_view bytes, size_t at) -> size_t {
    return at < bytes.size() ? static_cast<uint8_t>(bytes[at]) : SIZE_MAX;
  };
  PositionEntries entries;
  uint64_t code_offset = 0;
  for (size_t at = 0; at < bytecode.size();) {
    const std::optional<uint64_t> length_before = TakeNumber(lengths);
    if (!length_before || (code_offset += *length_before) > INT32_MAX) return std::nullopt;
    const std::optional<PositionTable::Position> position = bytecode_positions.At(at);
    if (position &&
        (entries.empty() || entries.back().position.script_offset != position->script_offset))
      entries.push_back({static_cast<int32_t>(code_offset), *position});
    const size_t width = byte_at(bytecode, at) < kPrefixCount ? 1 + byte_at(bytecode, at++) % 2 : 0;
    const size_t opcode = byte_at(bytecode, at);
    if (opcode >= bytecode_count) return std::nullopt;
    at += byte_at(layout.bytecode_sizes, width * bytecode_count + opcode);
  }
  // Exactly the last bytecode's length must be left, or the two arrays do not belong together.
  if (!TakeNumber(lengths) || !lengths.empty()) return std::nullopt;
  return entries;
}

}  // namespace tickscope::internal

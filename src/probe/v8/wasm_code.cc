#include "probe/v8/wasm_code.h"

#include "probe/v8/tables.h"

namespace tickscope::internal {
namespace {

// The byte offsets of a WasmCode's fields, which start with its module and its instructions. Those
// of larger objects differ even between builds of one version, so they are searched for.
struct WasmCodeLayout {
  int tables;  // The address of its tables, which the size of its instructions follows.
  int protected_bytes, function_index, flags;
  int kind_bits;  // In the flags. The two bits of the tier follow them.
  int jump_table_kind;
  size_t inlining_bytes;  // Of one row.
};

constexpr WasmCodeLayout WasmCodeLayoutOf(int version) {
  if (version >= 1406) return {24, 52, 56, 120, 3, 4, 13};
  if (version >= 1306) return {24, 52, 56, 96, 2, 3, 13};
  return {16, 40, 44, 80, 2, 3, version >= 1204 ? 13U : 12U};
}

// How far into the global state, or into a NativeModule, the members that matter can lie.
constexpr size_t kSearchedBytes = 768;

// Two words, which are 0 if they cannot be read.
std::array<uint64_t, 2> LoadPair(const ProcessImage& process, uint64_t address) {
  return process.Load<std::array<uint64_t, 2>>(address).value_or(std::array<uint64_t, 2>());
}

}  // namespace

// The state starts with a map from each range of code to its end and its module. From V8 13, maps
// from the start of each wrapper to its code follow.
std::optional<WasmCode> WasmCodeFinder::Find(uint64_t address) {
  const std::vector<RemoteMap> maps =
      RemoteMap::FindIn(heap_.process(), StateAddress(), kSearchedBytes);
  if (maps.empty()) return std::nullopt;
  if (const auto range = maps[0].AtOrBefore(address); range && address < range->value[0]) {
    if (std::optional<WasmCode> code = FindInModule(range->value[1], address)) return code;
  }
  for (size_t i = 1; i < maps.size(); ++i) {
    const std::optional<WasmCode> code = FindInMap(maps[i], address);
    if (code && code->kind == WasmCode::Kind::kWrapper) return code;
  }
  return std::nullopt;
}

// The variable is loaded at the same distance from the function that reads it as it was linked.
// Compilers mangle its name in two ways.
uint64_t WasmCodeFinder::StateAddress() {
  if (!state_variable_) {
    state_variable_ = 0;
    const Binary* v8 = space_.FindExporter(kV8ConstantPrefix);
    if (v8 == nullptr) return 0;
    const std::optional<RawSymbol> code =
        v8->FindSymbol("_ZN2v88internal4wasm18GetWasmCodeManagerEv");
    const uint64_t running = code ? space_.RunningAddress(*v8, code->start) : 0;
    for (const RawSymbol& symbol : v8->SymbolsStarting("_ZN2v88internal4wasm12_GLOBAL__N_1")) {
      if (code && running != 0 && symbol.name.ends_with("17global_wasm_stateE"))
        state_variable_ = running - code->start + symbol.start;
    }
  }
  return heap_.process().Load<uint64_t>(*state_variable_).value_or(0);
}

// A module owns all its code that may still run, in a map by address. New code waits in the list
// that follows the map until V8 itself next looks an address up.
std::optional<WasmCode> WasmCodeFinder::FindInModule(uint64_t module, uint64_t address) const {
  for (const RemoteMap& map : RemoteMap::FindIn(heap_.process(), module, kSearchedBytes)) {
    std::optional<WasmCode> code = FindInMap(map, address);
    if (!code) code = FindInList(map.end_address(), module, address);
    if (code && code->module == module) return code;
  }
  return std::nullopt;
}

std::optional<WasmCode> WasmCodeFinder::FindInMap(const RemoteMap& map, uint64_t address) const {
  const std::optional<RemoteMap::Entry> entry = map.AtOrBefore(address);
  if (!entry) return std::nullopt;
  const std::optional<WasmCode> code = Read(entry->value[0]);
  return code && code->start == entry->key && code->Contains(address) ? code : std::nullopt;
}

// The list is a std::vector of pointers. It is only nearly in order of address, because several
// threads compile. So bisection finds the neighbourhood, and the search widens from there.
std::optional<WasmCode> WasmCodeFinder::FindInList(uint64_t list, uint64_t module,
                                                   uint64_t address) const {
  constexpr uint64_t kLongestList = 1 << 21, kFurthest = 1024;
  const std::array<uint64_t, 2> bounds = LoadPair(heap_.process(), list);
  const uint64_t count = (bounds[1] - bounds[0]) / 8;
  if (count == 0 || count > kLongestList) return std::nullopt;
  const auto code_at = [&](uint64_t i) -> std::optional<WasmCode> {
    if (i >= count) return std::nullopt;
    const auto code = Read(heap_.process().Load<uint64_t>(bounds[0] + 8 * i).value_or(0));
    return code && code->module == module ? code : std::nullopt;
  };
  uint64_t low = 0;
  for (uint64_t high = count; high - low > 1;) {
    const uint64_t middle = low + (high - low) / 2;
    const std::optional<WasmCode> code = code_at(middle);
    if (!code) return std::nullopt;
    (code->start <= address ? low : high) = middle;
  }
  for (uint64_t distance = 0; distance < std::min(count, kFurthest); ++distance) {
    for (const uint64_t i : {low - distance, low + distance + 1}) {
      if (const auto code = code_at(i); code && code->Contains(address)) return code;
    }
  }
  return std::nullopt;
}

std::optional<WasmCode> WasmCodeFinder::Read(uint64_t object) const {
  constexpr int kLiftoff = 1, kTurboFan = 2;
  const WasmCodeLayout layout = WasmCodeLayoutOf(heap_.layout().version);
  const std::optional<std::string> bytes = heap_.process().Bytes(object, layout.flags + 1);
  if (!bytes) return std::nullopt;
  const ByteReader fields(*bytes);
  // The tables of protected instructions and of relocations come before that of positions.
  WasmCode code{.object = object,
                .module = fields.U64(0),
                .start = fields.U64(8),
                .size_bytes = fields.U32(layout.tables + 8),
                .function_index = fields.U32(layout.function_index),
                .positions = fields.U64(layout.tables) + fields.U32(layout.protected_bytes) +
                             fields.U32(layout.tables + 12),
                .positions_bytes = fields.U32(layout.tables + 16),
                .inlinings_bytes = fields.U32(layout.tables + 20)};
  const int flags = fields.U8(layout.flags);
  const int kind = flags & ((1 << layout.kind_bits) - 1), tier = (flags >> layout.kind_bits) & 3;
  if (kind > layout.jump_table_kind || code.size_bytes > INT32_MAX) return std::nullopt;
  if (kind == 0) {
    if (tier != kLiftoff && tier != kTurboFan) return std::nullopt;
    code.tier = tier == kLiftoff ? Tier::kBaseline : Tier::kOptimized;
  } else {
    code.kind =
        kind == layout.jump_table_kind ? WasmCode::Kind::kJumpTable : WasmCode::Kind::kWrapper;
  }
  return code;
}

std::optional<WasmCodeFinder::WireBytes> WasmCodeFinder::WireBytesOf(uint64_t module) const {
  constexpr uint64_t kSmallestModuleBytes = 320;  // So the search cannot reach a neighbour.
  for (uint64_t offset = 0; offset < kSmallestModuleBytes; offset += 8) {
    if (const std::optional<WireBytes> bytes = WireBytesThrough(module + offset)) return bytes;
  }
  return std::nullopt;
}

// The member points to the pair of their start and their size.
std::optional<WasmCodeFinder::WireBytes> WasmCodeFinder::WireBytesThrough(uint64_t member) const {
  constexpr std::string_view kMagic("\0asm", 4);
  constexpr uint64_t kLargestSize = 1 << 30;
  const ProcessImage& process = heap_.process();
  const auto [start, size] = LoadPair(process, process.Load<uint64_t>(member).value_or(0));
  if (size == 0 || size > kLargestSize || process.Bytes(start, kMagic.size()) != kMagic)
    return std::nullopt;
  return WireBytes{member, start, size};
}

// A row of the inlined calls starts with the function's index, and ends with the call's position.
// DecodeInlinings() takes JavaScript's rows, which have two words in the other order.
std::optional<PositionTable> WasmCodeFinder::PositionsOf(const WasmCode& code) const {
  constexpr uint32_t kLargestTableBytes = 1 << 20;
  const size_t row_bytes = WasmCodeLayoutOf(heap_.layout().version).inlining_bytes;
  if (code.positions_bytes > kLargestTableBytes || code.inlinings_bytes > kLargestTableBytes ||
      code.inlinings_bytes % row_bytes != 0)
    return std::nullopt;
  const std::optional<std::string> bytes =
      heap_.process().Bytes(code.positions, code.positions_bytes + code.inlinings_bytes);
  if (!bytes) return std::nullopt;
  const ByteReader tables(*bytes);
  auto entries = DecodePositions(tables.Slice(0, code.positions_bytes).bytes(), heap_.layout());
  if (!entries) return std::nullopt;
  std::string rows;
  for (size_t row = code.positions_bytes; row < bytes->size(); row += row_bytes)
    rows += bytes->substr(row + row_bytes - 8, 8) + bytes->substr(row, 8);
  return PositionTable(std::move(*entries), DecodeInlinings(rows));
}

}  // namespace tickscope::internal

#include <utility>
#include <vector>

#include "base/text/strings.h"
#include "symbols/boundaries.h"
#include "symbols/objects/byte_reader.h"
#include "symbols/objects/object_formats.h"

namespace tickscope::internal {
namespace {

// The numbers and field offsets are those of <mach-o/loader.h>, <mach-o/fat.h> and
// <mach-o/nlist.h>.
constexpr uint32_t kMhMagic = 0xfeedface, kMhMagic64 = 0xfeedfacf;
constexpr uint32_t kFatMagic = 0xcafebabe, kFatMagic64 = 0xcafebabf;
constexpr uint32_t kLcSegment = 0x1, kLcSymtab = 0x2, kLcSegment64 = 0x19;
constexpr uint32_t kLcFunctionStarts = 0x26;
constexpr uint8_t kNExternal = 0x01, kNPrivateExternal = 0x10, kNSection = 0x0e;
constexpr uint16_t kNWeakDefinition = 0x80;

constexpr uint32_t kMaxSlices = 32;

// The parts of one processor's slice that are needed to name its code.
struct MachOSlice {
  bool is_64_bit = false;
  uint64_t segment_address = 0;  // Of __TEXT.
  uint64_t text_address = 0;
  uint64_t text_size = 0;
  uint64_t text_number = 0;  // Sections count from 1, through all segments.
  ByteReader symbols;
  ByteReader names;
  ByteReader function_starts;

  uint64_t Word(const ByteReader& record, uint64_t offset_32, uint64_t offset_64) const {
    return is_64_bit ? record.U64(offset_64) : record.U32(offset_32);
  }
};

bool IsThinMagic(uint32_t magic) { return magic == kMhMagic || magic == kMhMagic64; }

void ReadSegmentCommand(const ByteReader& command, uint64_t& section_count, MachOSlice& slice) {
  const ByteReader sections = command.From(slice.is_64_bit ? 72 : 56);
  for (uint64_t i = 0, count = command.U32(slice.is_64_bit ? 64 : 48); i < count; ++i) {
    const ByteReader section = sections.From(i * (slice.is_64_bit ? 80 : 68));
    ++section_count;
    if (section.Slice(0, 16).String(0) == "__text" && section.Slice(16, 16).String(0) == "__TEXT") {
      slice.segment_address = slice.Word(command, 24, 24);
      slice.text_address = slice.Word(section, 32, 32);
      slice.text_size = slice.Word(section, 36, 40);
      slice.text_number = section_count;
    }
  }
}

MachOSlice ReadSlice(std::string_view bytes) {
  const bool is_little_endian = IsThinMagic(ByteReader(bytes).U32(0));
  const ByteReader file(bytes, is_little_endian ? std::endian::little : std::endian::big);
  MachOSlice slice{.is_64_bit = file.U32(0) == kMhMagic64};
  if (!IsThinMagic(file.U32(0))) return slice;
  ByteReader commands = file.From(slice.is_64_bit ? 32 : 28);
  uint64_t section_count = 0;
  for (uint32_t i = 0, count = file.U32(16); i < count; ++i) {
    const ByteReader command = commands.Slice(0, commands.U32(4));
    commands = commands.From(command.size());
    const uint32_t type = command.U32(0);
    if (type == kLcSegment || type == kLcSegment64) {
      ReadSegmentCommand(command, section_count, slice);
    } else if (type == kLcSymtab) {
      slice.symbols =
          file.Slice(command.U32(8), uint64_t{command.U32(12)} * (slice.is_64_bit ? 16 : 12));
      slice.names = file.Slice(command.U32(16), command.U32(20));
    } else if (type == kLcFunctionStarts) {
      slice.function_starts = file.Slice(command.U32(8), command.U32(12));
    }
  }
  return slice;
}

std::vector<MachOSlice> ReadSlices(std::string_view bytes) {
  const ByteReader file(bytes, std::endian::big);
  if (file.U32(0) != kFatMagic && file.U32(0) != kFatMagic64) return {ReadSlice(bytes)};
  std::vector<MachOSlice> slices;
  for (uint32_t i = 0; i < std::min(file.U32(4), kMaxSlices); ++i) {
    const ByteReader slice = file.U32(0) == kFatMagic
                                 ? file.Slice(file.U32(16 + i * 20), file.U32(20 + i * 20))
                                 : file.Slice(file.U64(16 + i * 32), file.U64(24 + i * 32));
    slices.push_back(ReadSlice(slice.bytes()));
  }
  return slices;
}

bool SliceFits(const MachOSlice& slice, Mapping mapping, uint64_t logged_slide) {
  const uint64_t slide = mapping.start - slice.text_address;
  if (slice.text_size == 0 || mapping.end - mapping.start != slice.text_size) return false;
  // The logged slide is 0 if the log has no such field. Any whole number of pages is then accepted.
  return logged_slide == 0 ? slide % 4096 == 0 : slide == logged_slide;
}

// A stripped file still lists where its functions start, which keeps a symbol from running on over
// its nameless neighbours. The list holds the distances between them, in LEB128.
std::vector<uint64_t> FunctionStarts(const MachOSlice& slice) {
  std::vector<uint64_t> starts;
  uint64_t address = slice.segment_address;
  int shift = 0;
  for (const char byte : slice.function_starts.bytes()) {
    if (shift >= 64 || (shift == 0 && byte == 0)) break;
    address += static_cast<uint64_t>(byte & 0x7f) << shift;
    shift = (byte & 0x80) != 0 ? shift + 7 : 0;
    if (shift == 0) starts.push_back(address);
  }
  return starts;
}

// Calls `visit` with the address and the entry of each symbol in __text.
template <typename Visit>
void ForEachTextSymbol(const MachOSlice& slice, const Visit& visit) {
  const uint64_t entry_bytes = slice.is_64_bit ? 16 : 12;
  for (uint64_t at = 0; at < slice.symbols.size(); at += entry_bytes) {
    const ByteReader entry = slice.symbols.Slice(at, entry_bytes);
    const uint64_t address = slice.Word(entry, 8, 8);
    if ((entry.U8(4) & ~(kNExternal | kNPrivateExternal)) == kNSection &&
        entry.U8(5) == slice.text_number && address - slice.text_address < slice.text_size) {
      visit(address, entry);
    }
  }
}

void AddSliceSymbols(const MachOSlice& slice, uint64_t slide, SymbolCollector& out) {
  std::vector<uint64_t> starts = FunctionStarts(slice);
  ForEachTextSymbol(slice, [&](uint64_t address, const ByteReader&) { starts.push_back(address); });
  const Boundaries boundaries(std::move(starts));
  ForEachTextSymbol(slice, [&](uint64_t address, const ByteReader& entry) {
    const uint64_t size = boundaries.SizeAt(address, slice.text_address + slice.text_size);
    if (!out.Wants(address + slide, size)) return;
    std::string_view name = slice.names.String(entry.U32(0));
    ConsumePrefix(name, "_");  // Compilers add one to every name.
    Binding binding = (entry.U16(6) & kNWeakDefinition) != 0 ? Binding::kWeak : Binding::kGlobal;
    if ((entry.U8(4) & kNExternal) == 0) binding = Binding::kLocal;
    out.Add({address + slide, size, name, binding});
  });
}

}  // namespace

bool IsMachO(std::string_view file) {
  if (file.size() < 4) return false;
  const uint32_t magic = ByteReader(file, std::endian::big).U32(0);
  return magic == kFatMagic || magic == kFatMagic64 || IsThinMagic(magic) ||
         IsThinMagic(ByteReader(file).U32(0));
}

bool ReadMachO(std::string_view file, const LoadedModule& module, SymbolCollector& out) {
  if (module.mappings.empty()) return false;
  const Mapping text = module.mappings.front();
  std::vector<MachOSlice> slices = ReadSlices(file);
  std::erase_if(slices, [&](const MachOSlice& s) { return !SliceFits(s, text, module.slide); });
  if (slices.size() != 1) return false;  // If two fit, the log cannot tell which one ran.
  AddSliceSymbols(slices.front(), text.start - slices.front().text_address, out);
  return true;
}

}  // namespace tickscope::internal

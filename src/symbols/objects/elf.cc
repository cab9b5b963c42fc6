#include <fmt/format.h>

#include <string>

#include "symbols/objects/byte_reader.h"
#include "symbols/objects/elf_placement.h"
#include "symbols/objects/object_formats.h"

namespace tickscope::internal {
namespace {

// The numbers and field offsets are those of the System V ABI.
constexpr uint16_t kEtExec = 2;
constexpr uint16_t kEm386 = 3, kEmArm = 40, kEmX8664 = 62;
constexpr uint32_t kPtLoad = 1, kPfExecute = 1;
constexpr uint32_t kShtSymtab = 2, kShtNote = 7, kShtDynsym = 11;
constexpr uint16_t kShnUndefined = 0, kShnAbsolute = 0xfff1;
constexpr uint8_t kSttFunc = 2, kSttGnuIfunc = 10;
constexpr uint8_t kStbLocal = 0, kStbWeak = 2;
constexpr uint32_t kNtGnuBuildId = 3;

constexpr size_t kMaxCodeSegments = 256;
constexpr size_t kMaxNotes = 65'536;
constexpr size_t kMaxBuildIdBytes = 64;

struct ElfSymbolTable {
  ByteReader entries;
  ByteReader names;
};

class ElfFile {
 public:
  explicit ElfFile(std::string_view bytes)
      : file_(bytes, ByteReader(bytes).U8(5) == 2 ? std::endian::big : std::endian::little),
        is_64_bit_(file_.U8(4) == 2) {}

  ElfLayout Layout() const {
    ElfLayout layout{.has_fixed_address = file_.U16(16) == kEtExec,
                     .may_have_large_pages = machine() != kEm386 && machine() != kEmX8664};
    const ByteReader headers = file_.From(Word(file_, 28, 32));
    for (uint64_t i = 0, count = file_.U16(Pick(44, 56)); i < count; ++i) {
      const ByteReader header = headers.From(i * Pick(32, 56));
      const CodeSegment segment{Word(header, 4, 8), Word(header, 8, 16), Word(header, 16, 32)};
      if (header.U32(0) == kPtLoad && (header.U32(Pick(24, 4)) & kPfExecute) != 0 &&
          segment.size != 0 && layout.segments.size() < kMaxCodeSegments) {
        layout.segments.push_back(segment);
      }
    }
    return layout;
  }

  // The table has no entries if the file has no section of this type.
  ElfSymbolTable SymbolTable(uint32_t type) const {
    for (uint64_t i = 0, count = SectionCount(); i < count; ++i) {
      const ByteReader section = Section(i);
      if (section.U32(4) != type) continue;
      return {Contents(section), Contents(Section(section.U32(Pick(24, 40))))};
    }
    return {};
  }

  // The build id in hex, or "" if the file has none.
  std::string BuildId() const {
    size_t notes_seen = 0;
    for (uint64_t i = 0, count = SectionCount(); i < count; ++i) {
      if (Section(i).U32(4) != kShtNote) continue;
      const ByteReader notes = Contents(Section(i));
      for (uint64_t at = 0; at + 16 <= notes.size() && notes_seen < kMaxNotes; ++notes_seen) {
        const uint64_t value_at = at + 12 + Padded(notes.U32(at));
        const uint64_t value_bytes = notes.U32(at + 4);
        if (notes.U32(at + 8) == kNtGnuBuildId && notes.Slice(at + 12, 4).String(0) == "GNU" &&
            value_bytes <= kMaxBuildIdBytes) {
          const std::string_view id = notes.Slice(value_at, value_bytes).bytes();
          return fmt::format("{:02x}", fmt::join(std::vector<uint8_t>(id.begin(), id.end()), ""));
        }
        at = value_at + Padded(value_bytes);
      }
    }
    return {};
  }

  void AddSymbols(const ElfSymbolTable& table, ElfPlacement placement, SymbolCollector& out) const {
    if (is_64_bit_) {
      AddSymbolsOfWidth<true>(table, placement, out);
    } else {
      AddSymbolsOfWidth<false>(table, placement, out);
    }
  }

 private:
  static uint64_t Padded(uint64_t size_bytes) { return (size_bytes + 3) & ~uint64_t{3}; }

  static Binding BindingOf(uint8_t info) {
    if (info >> 4 == kStbLocal) return Binding::kLocal;
    return info >> 4 == kStbWeak ? Binding::kWeak : Binding::kGlobal;
  }

  uint16_t machine() const { return file_.U16(18); }
  uint64_t Pick(uint64_t for_32_bit, uint64_t for_64_bit) const {
    return is_64_bit_ ? for_64_bit : for_32_bit;
  }
  uint64_t Word(const ByteReader& record, uint64_t offset_32, uint64_t offset_64) const {
    return is_64_bit_ ? record.U64(offset_64) : record.U32(offset_32);
  }

  ByteReader Section(uint64_t index) const {
    return file_.From(Word(file_, 32, 40)).Slice(index * Pick(40, 64), Pick(40, 64));
  }
  ByteReader Contents(const ByteReader& section) const {
    return file_.Slice(Word(section, 16, 24), Word(section, 20, 32));
  }
  uint64_t SectionCount() const {
    if (Word(file_, 32, 40) == 0) return 0;
    const uint16_t count = file_.U16(Pick(48, 60));
    // A count that does not fit in 16 bits is stored as the size of section 0.
    return count != 0 ? count : Word(Section(0), 20, 32);
  }

  // The width is a template argument for speed: Node has about 100,000 symbols.
  template <bool kIs64Bit>
  void AddSymbolsOfWidth(ElfSymbolTable table, ElfPlacement placement, SymbolCollector& out) const {
    constexpr uint64_t kEntryBytes = kIs64Bit ? 24 : 16;
    // 32-bit Arm sets the lowest bit in the address of a Thumb function.
    const uint64_t address_mask = machine() == kEmArm ? ~uint64_t{1} : ~uint64_t{0};
    for (uint64_t at = 0; at + kEntryBytes <= table.entries.size(); at += kEntryBytes) {
      const ByteReader entry = table.entries.Slice(at, kEntryBytes);
      const uint64_t address = (kIs64Bit ? entry.U64(8) : entry.U32(4)) & address_mask;
      const uint64_t size = kIs64Bit ? entry.U64(16) : entry.U32(8);
      if (!out.Wants(address + placement.bias, size)) continue;
      if (address < placement.linked_start || address >= placement.linked_end) continue;
      const uint8_t info = entry.U8(kIs64Bit ? 4 : 12);
      const uint16_t section = entry.U16(kIs64Bit ? 6 : 14);
      // Symbols in assembly code often have the type STT_NOTYPE or STT_OBJECT. Those are the two
      // types below STT_FUNC.
      const bool may_be_code = (info & 15) <= kSttFunc || (info & 15) == kSttGnuIfunc;
      if (!may_be_code || section == kShnUndefined || section == kShnAbsolute) continue;
      const std::string_view name = table.names.String(entry.U32(0));
      if (placement.has_only_builtins && !name.starts_with("Builtins_")) continue;
      out.Add({address + placement.bias, size, name, BindingOf(info)});
    }
  }

  ByteReader file_;
  bool is_64_bit_;
};

// A debug file that is damaged, or belongs to another build, counts as absent.
ElfSymbolTable DebugSymbolTable(const ElfFile& elf, const DebugFileLookup& find_debug_file) {
  try {
    const std::string build_id = elf.BuildId();
    const std::string_view bytes = build_id.empty() ? "" : find_debug_file(build_id);
    if (!IsElf(bytes) || ElfFile(bytes).BuildId() != build_id) return {};
    return ElfFile(bytes).SymbolTable(kShtSymtab);
  } catch (const Error&) {
    return {};
  }
}

// Whether V8's last builtin ends in the last page of `copy`, as it does in a true copy of them.
bool BuiltinsEndWith(ElfPlacement copy, const ElfFile& elf) {
  SymbolCollector builtins;
  elf.AddSymbols(elf.SymbolTable(kShtSymtab), {0, copy.linked_start, UINT64_MAX, true}, builtins);
  const std::vector<Symbol> symbols = builtins.Finish().symbols;
  return !symbols.empty() && copy.linked_end - (symbols.back().start + symbols.back().size) < 4096;
}

}  // namespace

bool IsElf(std::string_view file) { return file.starts_with("\177ELF"); }

bool ReadElf(std::string_view file, const LoadedModule& module,
             const DebugFileLookup& find_debug_file, SymbolCollector& out) {
  const ElfFile elf(file);
  const ElfLayout layout = elf.Layout();
  std::vector<ElfPlacement> placements = PlaceElf(layout, module);
  if (placements.empty()) {
    const std::optional<ElfPlacement> copy = PlaceAsBuiltinsCopy(layout, module);
    if (!copy || !BuiltinsEndWith(*copy, elf)) return false;
    placements.push_back(*copy);
  }

  ElfSymbolTable full = elf.SymbolTable(kShtSymtab);
  const ElfSymbolTable dynamic = elf.SymbolTable(kShtDynsym);
  // The full table includes all dynamic symbols. If it is no larger, it was stripped, at least in
  // part.
  const auto is_stripped = [&] { return full.entries.size() <= dynamic.entries.size(); };
  if (is_stripped()) {
    const ElfSymbolTable debug = DebugSymbolTable(elf, find_debug_file);
    if (debug.entries.size() > full.entries.size()) full = debug;
  }
  for (const ElfPlacement& placement : placements) {
    elf.AddSymbols(full, placement, out);
    if (is_stripped()) elf.AddSymbols(dynamic, placement, out);
  }
  return true;
}

}  // namespace tickscope::internal

#pragma once

#include <fmt/format.h>

#include <string>

#include "symbols/objects/byte_reader.h"
#include "symbols/objects/elf_placement.h"
#include "symbols/symbol_collector.h"

namespace tickscope::internal {

struct ElfSymbolTable {
  ByteReader entries;
  ByteReader names;
};

// Reads the parts of an ELF file. Any method throws Error if the file is damaged.
class ElfFile {
 public:
  // The numbers here and the field offsets below are those of the System V ABI.
  static constexpr uint32_t kShtSymtab = 2, kShtDynsym = 11;

  explicit ElfFile(std::string_view bytes)
      : file_(bytes, ByteReader(bytes).U8(5) == 2 ? std::endian::big : std::endian::little),
        is_64_bit_(file_.U8(4) == 2) {}

  ElfLayout Layout() const {
    ElfLayout layout{.has_fixed_address = file_.U16(16) == kEtExec,
                     .may_have_large_pages = machine() != kEm386 && machine() != kEmX8664};
    for (uint64_t i = 0, count = SegmentCount(); i < count; ++i) {
      const ByteReader header = SegmentHeader(i);
      const CodeSegment segment = SegmentOf(header);
      if (header.U32(0) == kPtLoad && (header.U32(Pick(24, 4)) & kPfExecute) != 0 &&
          segment.size != 0 && layout.segments.size() < kMaxCodeSegments) {
        layout.segments.push_back(segment);
      }
    }
    return layout;
  }

  bool IsForX8664() const { return is_64_bit_ && machine() == kEmX8664; }

  // The bytes from a linked address to the end of its segment. None if the file holds none there.
  ByteReader BytesAt(uint64_t address) const {
    for (uint64_t i = 0, count = SegmentCount(); i < count; ++i) {
      const CodeSegment segment = SegmentOf(SegmentHeader(i));
      if (SegmentHeader(i).U32(0) == kPtLoad && address - segment.linked_address < segment.size)
        return file_.Slice(segment.file_offset, segment.size)
            .From(address - segment.linked_address);
    }
    return {};
  }

  // The linked address of .eh_frame_hdr, the index of the rules for unwinding; 0 if there is none.
  uint64_t UnwindIndexAddress() const {
    for (uint64_t i = 0, count = SegmentCount(); i < count; ++i) {
      if (SegmentHeader(i).U32(0) == kPtGnuEhFrame)
        return SegmentOf(SegmentHeader(i)).linked_address;
    }
    return 0;
  }

  // Calls `visit` with a RawSymbol for each symbol that the table defines, data included.
  template <typename Visit>
  void ForEachSymbol(const ElfSymbolTable& table, const Visit& visit) const {
    for (uint64_t at = 0, size = Pick(16, 24); at + size <= table.entries.size(); at += size) {
      const ByteReader entry = table.entries.Slice(at, size);
      if (const uint16_t section = entry.U16(Pick(14, 6));
          section != kShnUndefined && section != kShnAbsolute)
        visit(RawSymbol{Word(entry, 4, 8), Word(entry, 8, 16), table.names.String(entry.U32(0)),
                        BindingOf(entry.U8(Pick(12, 4)))});
    }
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

  // Passes `fill` all that Layout(), SymbolTable() and BuildId() read, beyond the first 64 bytes.
  template <typename Fill>
  void FillSymbolParts(const Fill& fill) const {
    fill(SegmentHeader(0).bytes().substr(0, SegmentCount() * Pick(32, 56)));
    if (Word(file_, 32, 40) != 0) fill(file_.From(Word(file_, 32, 40)).bytes());
    for (uint64_t i = 0, count = SectionCount(); i < count; ++i) {
      if (Section(i).U32(4) == kShtNote) fill(Contents(Section(i)).bytes());
    }
    for (const uint32_t type : {kShtSymtab, kShtDynsym}) {
      fill(SymbolTable(type).entries.bytes());
      fill(SymbolTable(type).names.bytes());
    }
  }

  void AddSymbols(const ElfSymbolTable& table, ElfPlacement placement, SymbolCollector& out) const {
    if (is_64_bit_) {
      AddSymbolsOfWidth<true>(table, placement, out);
    } else {
      AddSymbolsOfWidth<false>(table, placement, out);
    }
  }

 private:
  static constexpr uint16_t kEtExec = 2;
  static constexpr uint16_t kEm386 = 3, kEmArm = 40, kEmX8664 = 62;
  static constexpr uint32_t kPtLoad = 1, kPtGnuEhFrame = 0x6474e550, kPfExecute = 1;
  static constexpr uint32_t kShtNote = 7;
  static constexpr uint16_t kShnUndefined = 0, kShnAbsolute = 0xfff1;
  static constexpr uint8_t kSttFunc = 2, kSttGnuIfunc = 10;
  static constexpr uint8_t kStbLocal = 0, kStbWeak = 2;
  static constexpr uint32_t kNtGnuBuildId = 3;

  static constexpr size_t kMaxCodeSegments = 256;
  static constexpr size_t kMaxNotes = 65'536;
  static constexpr size_t kMaxBuildIdBytes = 64;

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

  uint64_t SegmentCount() const { return file_.U16(Pick(44, 56)); }
  ByteReader SegmentHeader(uint64_t index) const {
    return file_.From(Word(file_, 28, 32)).From(index * Pick(32, 56));
  }
  CodeSegment SegmentOf(const ByteReader& header) const {
    return {Word(header, 4, 8), Word(header, 8, 16), Word(header, 16, 32)};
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

}  // namespace tickscope::internal

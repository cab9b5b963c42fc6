#include <vector>

#include "base/lists.h"
#include "symbols/boundaries.h"
#include "symbols/objects/byte_reader.h"
#include "symbols/objects/object_formats.h"

namespace tickscope::internal {
namespace {

// The numbers and field offsets are those of Microsoft's PE format. An RVA is an address relative
// to the start of the loaded image.
constexpr uint32_t kPeSignature = 0x4550;
constexpr uint16_t kPe32PlusMagic = 0x20b;
constexpr uint16_t kMachineAmd64 = 0x8664, kMachineArm64 = 0xaa64;
constexpr uint32_t kExportDirectory = 0, kExceptionDirectory = 3;
constexpr uint32_t kScnMemExecute = 0x20000000;
constexpr uint8_t kUnwindIsChained = 0x20;
constexpr uint64_t kMaxPeSections = 96;

// An export has no size, and unnamed code may follow it, so its length is guessed if unwind data
// does not give it. In a file that has unwind data, only leaf functions lack it, and they are
// short.
constexpr uint64_t kLeafGuessBytes = 256;
constexpr uint64_t kFunctionGuessBytes = 4096;

struct RvaRange {
  uint64_t start = 0;
  uint64_t end = 0;
  bool Holds(uint64_t rva) const { return rva >= start && rva < end; }
};

class PeFile {
 public:
  explicit PeFile(std::string_view bytes) : file_(bytes), header_(file_.From(file_.U32(0x3c))) {
    if (header_.U32(0) != kPeSignature) throw Error("it is not a PE file");
    optional_header_ = header_.Slice(24, header_.U16(20));
    for (uint64_t i = 0; i < std::min<uint64_t>(header_.U16(6), kMaxPeSections); ++i) {
      sections_.push_back(header_.Slice(24 + optional_header_.size() + i * 40, 40));
    }
  }

  uint16_t machine() const { return header_.U16(4); }
  uint32_t timestamp() const { return header_.U32(8); }
  uint64_t image_size() const { return optional_header_.U32(56); }

  RvaRange Directory(uint32_t index) const {
    const ByteReader table =
        optional_header_.From(optional_header_.U16(0) == kPe32PlusMagic ? 108 : 92);
    if (index >= table.U32(0)) return {};
    const uint64_t start = table.U32(4 + index * 8);
    return {start, start + table.U32(8 + index * 8)};
  }

  // The bytes from `rva` to the end of its section; none if the file does not hold them.
  ByteReader At(uint64_t rva) const {
    for (const ByteReader& section : sections_) {
      const uint64_t offset = rva - section.U32(12);
      if (offset < section.U32(16))
        return file_.Slice(section.U32(20), section.U32(16)).From(offset);
    }
    return {};
  }

  // Where the executable section around `rva` ends; 0 if there is none.
  uint64_t CodeEnd(uint64_t rva) const {
    for (const ByteReader& section : sections_) {
      const RvaRange range{section.U32(12), uint64_t{section.U32(12)} + section.U32(8)};
      if (range.Holds(rva) && (section.U32(36) & kScnMemExecute) != 0) return range.end;
    }
    return 0;
  }

 private:
  ByteReader file_;
  ByteReader header_;
  ByteReader optional_header_;
  std::vector<ByteReader> sections_;
};

// The functions that have unwind data in .pdata, by address.
std::vector<RvaRange> UnwindRanges(const PeFile& pe) {
  const RvaRange directory = pe.Directory(kExceptionDirectory);
  const ByteReader table = pe.At(directory.start).Slice(0, directory.end - directory.start);
  std::vector<RvaRange> ranges;
  for (uint64_t at = 0; pe.machine() == kMachineAmd64 && at + 12 <= table.size(); at += 12) {
    const RvaRange range{table.U32(at), table.U32(at + 4)};
    const ByteReader unwind = pe.At(table.U32(at + 8));
    // A function that saves registers late is listed in pieces, each chained to an earlier one.
    if (!ranges.empty() && ranges.back().end == range.start && unwind.size() != 0 &&
        (unwind.U8(0) & kUnwindIsChained) != 0) {
      ranges.back().end = range.end;
    } else {
      ranges.push_back(range);
    }
  }
  for (uint64_t at = 0; pe.machine() == kMachineArm64 && at + 8 <= table.size(); at += 8) {
    const uint64_t start = table.U32(at);
    // This is the unwind data itself if one of its two low bits is set, and otherwise its RVA.
    const uint32_t unwind = table.U32(at + 4);
    const uint64_t instructions =
        (unwind & 3) != 0 ? (unwind >> 2) & 0x7ff : pe.At(unwind).U32(0) & 0x3ffff;
    ranges.push_back({start, start + instructions * 4});
  }
  SortBy(ranges, &RvaRange::start);
  return ranges;
}

// The RVA at which the export at `rva` ends, unless another export starts sooner.
uint64_t ExportLimit(uint64_t rva, const std::vector<RvaRange>& functions) {
  if (functions.empty()) return rva + kFunctionGuessBytes;
  const auto next = std::upper_bound(functions.begin(), functions.end(), rva,
                                     [](uint64_t a, RvaRange range) { return a < range.start; });
  if (next != functions.begin() && next[-1].Holds(rva)) return next[-1].end;
  return std::min(rva + kLeafGuessBytes, next == functions.end() ? UINT64_MAX : next->start);
}

void AddExports(const PeFile& pe, uint64_t base, SymbolCollector& out) {
  const RvaRange directory = pe.Directory(kExportDirectory);
  if (directory.start == directory.end) return;
  const ByteReader header = pe.At(directory.start);
  const uint64_t name_count = header.U32(24);
  const ByteReader rvas = pe.At(header.U32(28)).Slice(0, uint64_t{header.U32(20)} * 4);
  const ByteReader names = pe.At(header.U32(32)).Slice(0, name_count * 4);
  const ByteReader ordinals = pe.At(header.U32(36)).Slice(0, name_count * 2);

  std::vector<uint64_t> starts;
  for (uint64_t at = 0; at < rvas.size(); at += 4) starts.push_back(rvas.U32(at));
  const Boundaries boundaries(std::move(starts));
  const std::vector<RvaRange> functions = UnwindRanges(pe);
  for (uint64_t i = 0; i < name_count; ++i) {
    const uint64_t rva = rvas.U32(ordinals.U16(i * 2) * 4);
    if (directory.Holds(rva)) continue;  // It forwards to another library.
    const uint64_t size =
        boundaries.SizeAt(rva, std::min(pe.CodeEnd(rva), ExportLimit(rva, functions)));
    if (out.Wants(base + rva, size)) out.Add({base + rva, size, pe.At(names.U32(i * 4)).String(0)});
  }
}

}  // namespace

bool IsPe(std::string_view file) { return file.starts_with("MZ"); }

uint32_t PeTimestamp(std::string_view file) { return PeFile(file).timestamp(); }

bool ReadPe(std::string_view file, const LoadedModule& module, SymbolCollector& out) {
  const PeFile pe(file);
  if (module.mappings.empty()) return false;
  const Mapping image = module.mappings.front();
  const auto pages = [](uint64_t size_bytes) { return (size_bytes + 4095) / 4096; };
  if (pages(image.end - image.start) != pages(pe.image_size())) return false;
  AddExports(pe, image.start, out);
  return true;
}

}  // namespace tickscope::internal

#include "probe/v8/wasm_names.h"

#include <algorithm>

#include "base/text/unicode.h"

namespace tickscope::internal {
namespace {

enum SectionId { kCustomSection = 0, kImportSection = 2, kFunctionSection = 3, kExportSection = 7 };
enum ImportKind { kFunctionImport, kTableImport, kMemoryImport, kGlobalImport, kTagImport };

}  // namespace

// Takes values from the front of some bytes. After its first failure, all are 0 or empty.
class WasmNames::Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }
  size_t bytes_left() const { return rest_.size(); }

  std::string_view Bytes(uint64_t count) {
    if (count > rest_.size()) Fail();
    const std::string_view bytes = rest_.substr(0, static_cast<size_t>(count));
    rest_.remove_prefix(bytes.size());
    return bytes;
  }

  uint8_t Byte() {
    const std::string_view byte = Bytes(1);
    return byte.empty() ? 0 : static_cast<uint8_t>(byte.front());
  }

  // A number is written in groups of seven bits, lowest first.
  uint64_t Number() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const uint8_t byte = Byte();
      value |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return ok_ ? value : 0;
    }
    Fail();
    return 0;
  }

  uint32_t U32() {
    const uint64_t value = Number();
    if (value > UINT32_MAX) Fail();
    return ok_ ? static_cast<uint32_t>(value) : 0;
  }

  // Bytes that follow their count, as a name or a subsection does.
  std::string_view Counted() { return Bytes(U32()); }

  void SkipValueType() {
    constexpr uint8_t kNullableReference = 0x63, kReference = 0x64;
    const uint8_t type = Byte();
    if (type == kNullableReference || type == kReference) Number();
  }

  void SkipLimits() {
    const bool has_maximum = (Byte() & 1) != 0;
    Number();
    if (has_maximum) Number();
  }

 private:
  void Fail() {
    ok_ = false;
    rest_ = {};
  }

  std::string_view rest_;
  bool ok_ = true;
};

std::optional<WasmNames> WasmNames::Read(uint64_t size_bytes, const ReadBytes& read) {
  constexpr std::string_view kMagicAndVersion("\0asm\1\0\0\0", 8);
  constexpr uint64_t kHeadBytes = 20;  // Enough for an id, a size, and then a count or "name".
  constexpr uint32_t kLargestSectionBytes = 32 << 20;
  constexpr int kMostSections = 256;
  uint64_t offset = kMagicAndVersion.size();
  if (size_bytes < offset || read(0, kMagicAndVersion.size()) != kMagicAndVersion)
    return std::nullopt;
  WasmNames names;
  for (int sections = 0; offset < size_bytes && sections < kMostSections; ++sections) {
    const std::optional<std::string> head_bytes =
        read(offset, static_cast<size_t>(std::min(kHeadBytes, size_bytes - offset)));
    if (!head_bytes) return std::nullopt;
    Decoder head(*head_bytes);
    const uint8_t id = head.Byte();
    const uint32_t size = head.U32();
    const uint64_t start = offset + head_bytes->size() - head.bytes_left();
    if (!head.ok() || size > size_bytes - start) return std::nullopt;
    offset = start + size;

    if (id == kFunctionSection) names.defined_count_ = head.U32();
    const bool has_names =
        id == kExportSection || (id == kCustomSection && head.Counted() == "name");
    if (id != kImportSection && !has_names) continue;
    const std::optional<std::string> section = read(start, std::min(size, kLargestSectionBytes));
    if (!section || (id == kImportSection && !names.ReadImports(Decoder(*section))))
      return std::nullopt;
    if (id == kExportSection) names.ReadExports(Decoder(*section));
    if (id == kCustomSection) names.ReadNames(Decoder(*section));
  }
  return names;
}

std::optional<std::string> WasmNames::NameOf(uint32_t index) const {
  if (!IsDefined(index)) return std::nullopt;
  for (const auto* names : {&given_, &exported_}) {
    if (const auto found = names->find(index); found != names->end()) return found->second;
  }
  return "wasm-function[" + std::to_string(index) + "]";
}

// Imported functions take the first indexes, so they must be counted.
bool WasmNames::ReadImports(Decoder section) {
  for (uint32_t count = section.U32(); count > 0 && section.ok(); --count) {
    section.Counted();  // The module that it comes from.
    section.Counted();  // Its name there.
    switch (section.Byte()) {
      case kFunctionImport:
        section.U32();
        ++imported_count_;
        break;
      case kTableImport:
        section.SkipValueType();
        section.SkipLimits();
        break;
      case kMemoryImport:
        section.SkipLimits();
        break;
      case kGlobalImport:
        section.SkipValueType();
        section.Byte();
        break;
      case kTagImport:
        section.Byte();
        section.U32();
        break;
      default:
        return false;
    }
  }
  return section.ok() && section.bytes_left() == 0;
}

void WasmNames::ReadExports(Decoder section) {
  for (uint32_t count = section.U32(); count > 0 && section.ok(); --count) {
    const std::string_view name = section.Counted();
    const bool is_function = section.Byte() == kFunctionImport;
    const uint32_t index = section.U32();
    if (section.ok() && is_function) Add(exported_, index, name);
  }
}

void WasmNames::ReadNames(Decoder section) {
  constexpr uint8_t kFunctionNames = 1;
  section.Counted();  // The section's own name.
  while (section.ok() && section.Byte() != kFunctionNames) section.Counted();
  const uint32_t size = section.U32();
  Decoder list(section.Bytes(std::min<uint64_t>(size, section.bytes_left())));
  for (uint32_t count = list.U32(); count > 0 && list.ok(); --count) {
    const uint32_t index = list.U32();
    const std::string_view name = list.Counted();
    if (list.ok()) Add(given_, index, name);
  }
}

void WasmNames::Add(HashMap<uint32_t, std::string>& names, uint32_t index, std::string_view name) {
  constexpr size_t kLongestWasmName = 4096, kBytesPerEntry = 64, kMostBytes = 64 << 20;
  if (name.empty() || !IsDefined(index) || size_bytes_ > kMostBytes) return;
  name = name.substr(0, kLongestWasmName);
  if (names.try_emplace(index, ValidUtf8(name)).second) size_bytes_ += name.size() + kBytesPerEntry;
}

}  // namespace tickscope::internal

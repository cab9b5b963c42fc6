#include "probe/native/binary.h"

#include <algorithm>

#include "base/lists.h"
#include "symbols/objects/object_formats.h"

namespace tickscope::internal {

Binary::Binary(MappedBytes bytes) : bytes_(std::move(bytes)), elf_(*bytes_) {
  if (!IsElf(*bytes_) || !elf_.IsForX8664()) throw Error("it is not a binary for x86-64");
  segments_ = elf_.Layout().segments;
}

std::optional<uint64_t> Binary::AddressOfOffset(uint64_t file_offset) const {
  for (const CodeSegment& segment : segments_) {
    if (file_offset - segment.file_offset < segment.size)
      return file_offset - segment.file_offset + segment.linked_address;
  }
  return std::nullopt;
}

const Binary::Spot& Binary::SpotAt(uint64_t address) {
  constexpr size_t kMostSpots = 50'000;
  if (const auto known = spots_.find(address); known != spots_.end()) return known->second;
  if (spots_.size() == kMostSpots) spots_.clear();
  Spot spot{FunctionAt(address)};
  if (spot.function == nullptr || !spot.function->is_builtin)
    spot.rule = FindUnwindRule(elf_, address);
  return spots_[address] = spot;
}

// The full table holds the exported symbols too, unless the file was stripped.
template <typename Visit>
void Binary::ForEachSymbol(bool only_exported, const Visit& visit) const {
  try {
    const ElfSymbolTable exported = elf_.SymbolTable(ElfFile::kShtDynsym);
    const ElfSymbolTable full =
        only_exported ? ElfSymbolTable() : elf_.SymbolTable(ElfFile::kShtSymtab);
    elf_.ForEachSymbol(full, visit);
    if (full.entries.size() <= exported.entries.size()) elf_.ForEachSymbol(exported, visit);
  } catch (const Error&) {
    return;
  }
}

const NativeFunction* Binary::FunctionAt(uint64_t address) {
  if (!code_symbols_) {
    code_symbols_.emplace();
    ForEachSymbol(false, [&](const RawSymbol& symbol) {
      const auto holds = [&](const CodeSegment& segment) {
        return symbol.start - segment.linked_address < segment.size;
      };
      if (symbol.size != 0 && !symbol.name.empty() && AnyOf(segments_, holds))
        code_symbols_->push_back(symbol);
    });
    // Of several names for one function, the search below finds the last.
    SortBy(*code_symbols_, [](const RawSymbol& symbol) {
      return std::pair(symbol.start, -static_cast<int>(symbol.binding));
    });
  }
  const auto after =
      std::partition_point(code_symbols_->begin(), code_symbols_->end(),
                           [&](const RawSymbol& symbol) { return symbol.start <= address; });
  if (after == code_symbols_->begin() || address - after[-1].start >= after[-1].size)
    return nullptr;
  std::unique_ptr<NativeFunction>& function = functions_[after[-1].start];
  if (!function)
    function = std::make_unique<NativeFunction>(DescribeNativeFunction(after[-1].name));
  return function.get();
}

const std::vector<RawSymbol>& Binary::SymbolsStarting(std::string_view prefix,
                                                      bool only_exported) const {
  const auto [at, is_new] = searches_.try_emplace({std::string(prefix), only_exported});
  std::vector<RawSymbol>& found = at->second;
  if (!is_new) return found;
  ForEachSymbol(only_exported, [&](const RawSymbol& symbol) {
    if (symbol.name.starts_with(prefix)) found.push_back(symbol);
  });
  return found;
}

std::optional<RawSymbol> Binary::FindSymbol(std::string_view prefix) const {
  const std::vector<RawSymbol>& found = SymbolsStarting(prefix);
  if (found.empty()) return std::nullopt;
  return found.front();
}

std::string_view Binary::ContentsOf(const RawSymbol& symbol) const {
  try {
    return elf_.BytesAt(symbol.start).Slice(0, symbol.size).bytes();
  } catch (const Error&) {
    return {};
  }
}

}  // namespace tickscope::internal

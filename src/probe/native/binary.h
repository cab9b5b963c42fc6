#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash_map.h"
#include "base/io/files.h"
#include "probe/native/native_function.h"
#include "symbols/objects/elf_file.h"
#include "symbols/objects/unwind_rules.h"

namespace tickscope::internal {

// A program or library that a running process has mapped. Addresses are linked ones, so processes
// can share it. A damaged file behaves like one without symbols or rules.
class Binary {
 public:
  // What is known about one instruction.
  struct Spot {
    const NativeFunction* function = nullptr;  // Null if no symbol covers it.
    std::optional<UnwindRule> rule;
  };

  // Throws Error unless `bytes` are an ELF file for x86-64.
  explicit Binary(MappedBytes bytes);

  std::string_view bytes() const { return *bytes_; }

  // The linked address of a place in the file's code.
  std::optional<uint64_t> AddressOfOffset(uint64_t file_offset) const;

  // The result is valid until the next call, and the function for as long as the binary.
  const Spot& SpotAt(uint64_t address);

  // The symbols, of code or of data, whose linker's names start with `prefix`.
  const std::vector<RawSymbol>& SymbolsStarting(std::string_view prefix,
                                                bool only_exported = false) const;
  std::optional<RawSymbol> FindSymbol(std::string_view prefix) const;

  // The bytes that the file has for a symbol. Empty if it has none.
  std::string_view ContentsOf(const RawSymbol& symbol) const;

 private:
  template <typename Visit>
  void ForEachSymbol(bool only_exported, const Visit& visit) const;
  const NativeFunction* FunctionAt(uint64_t address);

  MappedBytes bytes_;
  ElfFile elf_;
  std::vector<CodeSegment> segments_;
  std::optional<std::vector<RawSymbol>> code_symbols_;            // By address, once one is needed.
  HashMap<uint64_t, std::unique_ptr<NativeFunction>> functions_;  // By their starts.
  HashMap<uint64_t, Spot> spots_;
  mutable std::map<std::pair<std::string, bool>, std::vector<RawSymbol>> searches_;
};

}  // namespace tickscope::internal

#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "os/isolated_work.h"
#include "symbols/demangle/demangler.h"
#include "symbols/objects/byte_reader.h"
#include "symbols/symbol_collector.h"

namespace tickscope::internal {

// The first, a middle and the last byte of each symbol, and the byte after it.
inline std::vector<uint64_t> ProbeAddresses(const std::vector<Symbol>& symbols) {
  std::vector<uint64_t> addresses;
  for (const Symbol& symbol : symbols) {
    for (const uint64_t offset : {uint64_t{0}, symbol.size / 2, symbol.size - 1, symbol.size}) {
      addresses.push_back(symbol.start + offset);
    }
  }
  std::sort(addresses.begin(), addresses.end());
  addresses.erase(std::unique(addresses.begin(), addresses.end()), addresses.end());
  return addresses;
}

// Aborts unless each address has a symbol over it, or none and no listed symbol starts there.
inline void CheckMatches(const std::vector<Symbol>& listed, const std::vector<uint64_t>& addresses,
                         const SymbolMatches& matches) {
  if (matches.symbol_indexes.size() != addresses.size()) std::abort();
  for (size_t i = 0; i < addresses.size(); ++i) {
    if (matches.symbol_indexes[i] == SymbolMatches::kNone) continue;
    const Symbol& symbol = matches.symbols.at(matches.symbol_indexes[i]);
    if (addresses[i] - symbol.start >= symbol.size) std::abort();
  }
  for (const Symbol& symbol : listed) {
    const auto at = std::lower_bound(addresses.begin(), addresses.end(), symbol.start);
    if (matches.symbol_indexes[at - addresses.begin()] == SymbolMatches::kNone) std::abort();
  }
}

// An input is a binary and then six little-endian 64-bit words: two mappings (one that ends at 0 is
// left out), the slide, and whether starts exclude the file offset. `read` is given the binary, the
// module and a collector.
template <typename Read>
void FuzzBinaryReader(const uint8_t* data, size_t size, const Read& read) {
  constexpr size_t kTrailerBytes = 48;
  if (size < kTrailerBytes) return;
  const ByteReader trailer(
      {reinterpret_cast<const char*>(data) + size - kTrailerBytes, kTrailerBytes});
  LoadedModule module{"fuzz", {}, trailer.U64(32), trailer.U64(40) % 2 == 1};
  for (const uint64_t at : {0, 16}) {
    if (trailer.U64(at + 8) != 0) module.mappings.push_back({trailer.U64(at), trailer.U64(at + 8)});
  }
  // A copy of its own, so that the sanitizer sees a read past its end.
  const std::vector<char> copy(data, data + size - kTrailerBytes);
  const std::string_view file(copy.data(), copy.size());
  try {
    SymbolCollector all;
    read(file, module, all);
    const std::vector<Symbol> listed = all.Finish().symbols;
    const std::vector<uint64_t> addresses = ProbeAddresses(listed);
    SymbolCollector some(addresses);
    read(file, module, some);
    SymbolMatches matches = some.Finish();
    CheckMatches(listed, addresses, matches);
    Demangler(RunInChildProcess).Demangle(matches.symbols);
  } catch (const Error&) {
    // The right answer to a damaged file.
  }
}

}  // namespace tickscope::internal

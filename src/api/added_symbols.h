#pragma once

#include <map>

#include "symbols/symbol_source.h"

namespace tickscope::internal {

// The symbols that a user of the library has added to a ProfileBuilder. An address is named by the
// nearest symbol at or below it, provided that the symbol's size reaches the address.
class AddedSymbols final : public SymbolSource {
 public:
  void Add(const Symbol& symbol) { by_start_[symbol.start] = symbol; }

  SymbolMatches Find(const LoadedModule& /*module*/, std::span<const uint64_t> addresses,
                     Notes& /*notes*/) override {
    SymbolMatches matches;
    for (const uint64_t address : addresses) {
      const auto after = by_start_.upper_bound(address);
      const Symbol* symbol = after == by_start_.begin() ? nullptr : &std::prev(after)->second;
      const bool covers = symbol != nullptr && address - symbol->start < symbol->size;
      if (covers && (matches.symbols.empty() || matches.symbols.back().start != symbol->start))
        matches.symbols.push_back(*symbol);
      matches.symbol_indexes.push_back(covers ? matches.symbols.size() - 1 : SymbolMatches::kNone);
    }
    return matches;
  }

  std::vector<Symbol> List(const LoadedModule& module, Notes& /*notes*/) override {
    std::vector<Symbol> symbols;
    for (const Mapping& mapping : module.mappings) {
      const auto end = by_start_.lower_bound(mapping.end);
      for (auto at = by_start_.lower_bound(mapping.start); at != end; ++at)
        symbols.push_back(at->second);
    }
    return symbols;
  }

 private:
  std::map<uint64_t, Symbol> by_start_;
};

}  // namespace tickscope::internal

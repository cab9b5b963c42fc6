#pragma once

#include "symbols/demangle/demangler.h"
#include "symbols/symbol_collector.h"

namespace tickscope::internal {

// The base of the symbol sources whose names are mangled, as a linker wrote them. A subclass only
// reads a module's symbols; this class picks those that were asked for and demangles them.
class CollectingSource : public SymbolSource {
 public:
  explicit CollectingSource(IsolatedRunner run_isolated) : demangler_(std::move(run_isolated)) {}

  SymbolMatches Find(const LoadedModule& module, std::span<const uint64_t> addresses,
                     Notes& notes) final {
    return addresses.empty() ? SymbolMatches() : Collect(module, SymbolCollector(addresses), notes);
  }

  std::vector<Symbol> List(const LoadedModule& module, Notes& notes) final {
    return Collect(module, SymbolCollector(), notes).symbols;
  }

 private:
  virtual void Read(const LoadedModule& module, SymbolCollector& out, Notes& notes) = 0;

  SymbolMatches Collect(const LoadedModule& module, SymbolCollector collector, Notes& notes) {
    Read(module, collector, notes);
    SymbolMatches matches = collector.Finish();
    demangler_.Demangle(matches.symbols);
    return matches;
  }

  Demangler demangler_;
};

}  // namespace tickscope::internal

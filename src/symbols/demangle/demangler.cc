#include "symbols/demangle/demangler.h"

#include <optional>
#include <vector>

#include "symbols/demangle/itanium_names.h"
#include "symbols/demangle/msvc_names.h"
#include "symbols/demangle/rust_names.h"
#include "symbols/symbol_collector.h"

namespace tickscope::internal {
namespace {

// Each failure costs a time-out. After this many, risky names are no longer tried.
constexpr int kMaxFailedChildren = 4;

}  // namespace

void Demangler::Demangle(std::span<Symbol> symbols) {
  std::vector<std::string*> risky;
  uint64_t written_bytes = 0;
  for (Symbol& symbol : symbols) {
    if (written_bytes >= kMaxTotalNameBytes) break;
    std::optional<std::string> readable = UndecorateMsvc(symbol.name);
    if (!readable) readable = DemangleRust(symbol.name);
    if (!readable && IsItaniumName(symbol.name)) {
      if (IsCheapToDemangle(symbol.name)) {
        readable = DemangleItanium(symbol.name);
      } else {
        risky.push_back(&symbol.name);
      }
    }
    if (!readable) continue;
    written_bytes += readable->size();
    if (readable->size() <= kMaxDemangledBytes) symbol.name = std::move(*readable);
  }
  DemangleRisky(risky);
}

void Demangler::DemangleRisky(std::span<std::string* const> names) {
  std::vector<std::string_view> unseen;
  for (const std::string* name : names) {
    const auto [entry, is_new] = risky_names_.try_emplace(*name, *name);
    if (is_new) unseen.emplace_back(entry->first);
  }
  for (size_t next = 0; next < unseen.size() && failed_children_ < kMaxFailedChildren;) {
    for (std::string& readable : DemangleInChildProcess(std::span(unseen).subspan(next))) {
      risky_names_[std::string(unseen[next++])] = std::move(readable);
    }
    if (next < unseen.size()) ++failed_children_;
    ++next;
  }
  uint64_t written_bytes = 0;
  for (std::string* name : names) {
    if (written_bytes >= kMaxTotalNameBytes) break;
    *name = risky_names_[*name];
    written_bytes += name->size();
  }
}

}  // namespace tickscope::internal

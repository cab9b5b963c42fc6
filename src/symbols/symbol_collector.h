#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "symbols/symbol_source.h"

// Picks the symbols that cover sampled addresses. The readers of all formats feed it.

namespace tickscope::internal {

// A limit on the names that are taken from one file. Many symbols can point to one long name, so
// without it a small file could ask for any amount of memory.
inline constexpr uint64_t kMaxTotalNameBytes = uint64_t{512} << 20;

// How widely a symbol is visible. If one range has several names, the name whose binding comes
// first here is shown.
enum class Binding : uint8_t { kGlobal, kWeak, kLocal };

// A symbol whose name still points into its file.
struct RawSymbol {
  uint64_t start = 0;
  uint64_t size = 0;
  std::string_view name;
  Binding binding = Binding::kGlobal;
};

// Takes a file's symbols in any order, at their addresses in the profiled process, and keeps the
// wanted ones. Only those are sorted and have their names read.
class SymbolCollector {
 public:
  // Wants every symbol.
  SymbolCollector() = default;
  // Wants the symbols over `addresses`, which are sorted, distinct and outlive the collector.
  explicit SymbolCollector(std::span<const uint64_t> addresses);

  // Whether the range covers a wanted address. This is much cheaper than reading a symbol's name
  // from the string table, and most symbols are not wanted, so ask it first.
  bool Wants(uint64_t start, uint64_t size) const {
    const uint64_t end = start + size;
    if (end <= start) return false;
    if (wants_all_) return true;
    if (addresses_.empty()) return false;
    // Symbols come in no order, so a branch on where one lies would often be mispredicted.
    const uint64_t inside = std::min(std::max(start, addresses_.front()), addresses_.back());
    const uint64_t bucket = (inside - addresses_.front()) >> shift_;
    const auto first = addresses_.begin() + bucket_starts_[bucket];
    const uint64_t reach = start <= inside ? end : 0;
    if (*first >= reach) return false;
    return *std::lower_bound(first, addresses_.begin() + bucket_starts_[bucket + 1], start) < end;
  }

  // Keeps the symbol if it is wanted. Throws Error past kMaxTotalNameBytes.
  void Add(const RawSymbol& symbol);

  // Drops all that was added.
  void Clear();

  // Returns one symbol for each wanted range, sorted by address. The names are still mangled.
  SymbolMatches Finish();

 private:
  bool wants_all_ = true;
  std::span<const uint64_t> addresses_;
  // An index for Wants(). The span of the addresses is cut into buckets of 2^shift_ bytes. For each
  // bucket, this holds the position in `addresses_` of the first address in or after it.
  std::vector<uint32_t> bucket_starts_;
  int shift_ = 0;
  std::vector<RawSymbol> kept_;
  uint64_t name_bytes_ = 0;
};

}  // namespace tickscope::internal

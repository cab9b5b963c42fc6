#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "symbols/symbol_source.h"

namespace tickscope::internal {

// Symbols can share a name, so a small file could otherwise ask for any amount of memory.
inline constexpr uint64_t kMaxTotalNameBytes = uint64_t{512} << 20;

// Of several names for one range, the one with the earliest binding is shown.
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

  // Most symbols are turned down after two loads. Ask before touching the string table.
  bool Wants(uint64_t start, uint64_t size) const {
    const uint64_t end = start + size;
    if (end <= start) return false;
    if (wants_all_) return true;
    if (addresses_.empty() || start > addresses_.back() || end <= addresses_.front()) return false;
    const uint64_t bucket = (std::max(start, addresses_.front()) - addresses_.front()) >> shift_;
    const auto first = addresses_.begin() + bucket_starts_[bucket];
    return *first < end &&
           *std::lower_bound(first, addresses_.begin() + bucket_starts_[bucket + 1], start) < end;
  }

  // Keeps the symbol if it is wanted. Throws Error past kMaxTotalNameBytes.
  void Add(const RawSymbol& symbol);

  // Drops all that was added.
  void Clear();

  // One symbol for each wanted range, by address, with its name as the file spells it.
  SymbolMatches Finish();

 private:
  bool wants_all_ = true;
  std::span<const uint64_t> addresses_;
  // The span of the addresses, in buckets of 2^shift_ bytes: the first address in or after each.
  std::vector<uint32_t> bucket_starts_;
  int shift_ = 0;
  std::vector<RawSymbol> kept_;
  uint64_t name_bytes_ = 0;
};

}  // namespace tickscope::internal

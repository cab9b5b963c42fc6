#include "symbols/symbol_collector.h"

#include <tuple>

#include "base/error.h"

namespace tickscope::internal {
namespace {

constexpr size_t kBucketsPerAddress = 8;

// Sorts by address, and a symbol before those nested in it. Among names for the same range, the
// most familiar comes first: "malloc" before "__libc_malloc".
bool ComesBefore(const RawSymbol& a, const RawSymbol& b) {
  if (a.start != b.start) return a.start < b.start;
  if (a.size != b.size) return a.size > b.size;
  const auto obscurity = [](const RawSymbol& symbol) {
    return std::tuple(symbol.binding, symbol.name.find_first_not_of('_'), symbol.name.size(),
                      symbol.name);
  };
  return obscurity(a) < obscurity(b);
}

bool SameRange(const RawSymbol& a, const RawSymbol& b) {
  return a.start == b.start && a.size == b.size;
}

// For each address, the index of the last of the sorted `symbols` that covers it.
std::vector<uint32_t> Innermost(std::span<const RawSymbol> symbols,
                                std::span<const uint64_t> addresses) {
  std::vector<uint32_t> indexes;
  indexes.reserve(addresses.size());
  std::vector<uint32_t> open;
  uint32_t next = 0;
  for (const uint64_t address : addresses) {
    while (next < symbols.size() && symbols[next].start <= address) open.push_back(next++);
    while (!open.empty() && address - symbols[open.back()].start >= symbols[open.back()].size) {
      open.pop_back();
    }
    indexes.push_back(open.empty() ? SymbolMatches::kNone : open.back());
  }
  return indexes;
}

}  // namespace

SymbolCollector::SymbolCollector(std::span<const uint64_t> addresses)
    : wants_all_(false), addresses_(addresses) {
  if (addresses.empty()) return;
  const uint64_t span_bytes = addresses.back() - addresses.front();
  while ((span_bytes >> shift_) > addresses.size() * kBucketsPerAddress) ++shift_;
  bucket_starts_.reserve((span_bytes >> shift_) + 2);
  for (uint32_t i = 0; i < addresses.size(); ++i) {
    bucket_starts_.resize(((addresses[i] - addresses.front()) >> shift_) + 1, i);
  }
  bucket_starts_.push_back(addresses.size());
}

void SymbolCollector::Add(const RawSymbol& symbol) {
  if (symbol.name.empty() || !Wants(symbol.start, symbol.size)) return;
  name_bytes_ += symbol.name.size() + sizeof(RawSymbol);
  if (name_bytes_ > kMaxTotalNameBytes) throw Error("its symbols take more than 512 MiB");
  kept_.push_back(symbol);
}

void SymbolCollector::Clear() {
  kept_.clear();
  name_bytes_ = 0;
}

SymbolMatches SymbolCollector::Finish() {
  std::sort(kept_.begin(), kept_.end(), ComesBefore);
  kept_.erase(std::unique(kept_.begin(), kept_.end(), SameRange), kept_.end());

  SymbolMatches matches;
  matches.symbol_indexes = Innermost(kept_, addresses_);
  std::vector<bool> is_used(kept_.size(), wants_all_);
  for (const uint32_t index : matches.symbol_indexes) {
    if (index != SymbolMatches::kNone) is_used[index] = true;
  }
  std::vector<uint32_t> new_indexes(kept_.size());
  for (size_t i = 0; i < kept_.size(); ++i) {
    new_indexes[i] = matches.symbols.size();
    if (is_used[i])
      matches.symbols.push_back({kept_[i].start, kept_[i].size, std::string(kept_[i].name)});
  }
  for (uint32_t& index : matches.symbol_indexes) {
    if (index != SymbolMatches::kNone) index = new_indexes[index];
  }
  return matches;
}

}  // namespace tickscope::internal

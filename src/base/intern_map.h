#pragma once

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/hash.h"
#include "base/prefetch.h"

// Hash tables that only grow, for giving ids to the hundreds of thousands of names, functions and
// frames of a large profile. The rows lie in order of arrival, and the table holds eight bytes for
// each. So a new key misses the processor's cache once, and growing moves no key.

namespace tickscope::internal {

// Finds rows that the caller stores, by their hashes.
class HashIndex {
 public:
  // Returns the row with this hash for which `is_wanted(row)` holds. If there is none, records
  // `new_row` and returns that.
  template <typename IsWanted>
  uint32_t FindOrAdd(size_t full_hash, const IsWanted& is_wanted, uint32_t new_row) {
    if (4 * count_ >= 3 * slots_.size()) Grow();
    const auto hash = static_cast<uint32_t>(full_hash);
    const size_t mask = slots_.size() - 1;
    size_t at = hash & mask;
    for (; slots_[at].row != kFree; at = (at + 1) & mask) {
      if (slots_[at].hash == hash && is_wanted(slots_[at].row)) return slots_[at].row;
    }
    slots_[at] = {hash, new_row};
    ++count_;
    return new_row;
  }

  // Starts loading what FindOrAdd() will read first.
  void Prefetch(size_t full_hash) const {
    if (!slots_.empty()) PrefetchMemory(&slots_[full_hash & (slots_.size() - 1)]);
  }

 private:
  static constexpr uint32_t kFree = UINT32_MAX;
  struct Slot {
    uint32_t hash = 0;
    uint32_t row = kFree;
  };

  void Grow() {
    const std::vector<Slot> old =
        std::exchange(slots_, std::vector<Slot>(std::max<size_t>(64, 2 * slots_.size())));
    const size_t mask = slots_.size() - 1;
    for (const Slot& slot : old) {
      if (slot.row == kFree) continue;
      size_t at = slot.hash & mask;
      while (slots_[at].row != kFree) at = (at + 1) & mask;
      slots_[at] = slot;
    }
  }

  std::vector<Slot> slots_;
  size_t count_ = 0;
};

// A map from tuples. If their first member is an id, the first key that has that id is found by the
// id alone. Most keys are such, and a new id is usually the next one, so most need no hashing and
// miss no cache.
template <typename Key, typename Value>
class InternMap {
 public:
  // Returns the key's value. For a new key that is `make()`, which must not use this map.
  template <typename Make>
  Value Intern(const Key& key, const Make& make) {
    const auto next = static_cast<uint32_t>(rows_.size());
    const uint32_t row = FindOrAdd(key, next);
    if (row == next) rows_.emplace_back(key, make());
    return rows_[row].second;
  }

  void Reserve(size_t count) { rows_.reserve(count); }
  void Prefetch(const Key& key) const { index_.Prefetch(Hash()(key)); }

 private:
  static constexpr uint32_t kNoRow = UINT32_MAX;

  uint32_t FindOrAdd(const Key& key, uint32_t next) {
    const auto is_wanted = [&](uint32_t row) { return rows_[row].first == key; };
    if constexpr (std::is_enum_v<std::tuple_element_t<0, Key>>) {
      // The id that stands for none becomes 0.
      const uint32_t lead = static_cast<uint32_t>(std::get<0>(key)) + 1;
      if (lead >= first_rows_.size()) first_rows_.resize(size_t{lead} + 1, kNoRow);
      if (first_rows_[lead] == kNoRow) return first_rows_[lead] = next;
      if (is_wanted(first_rows_[lead])) return first_rows_[lead];
    }
    return index_.FindOrAdd(Hash()(key), is_wanted, next);
  }

  std::vector<uint32_t> first_rows_;
  HashIndex index_;
  std::vector<std::pair<Key, Value>> rows_;
};

}  // namespace tickscope::internal

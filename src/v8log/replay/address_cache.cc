#include "v8log/replay/address_cache.h"

#include <algorithm>

namespace tickscope::internal {

AddressCache::Frames& AddressCache::Add(uint64_t address) {
  addresses_by_page_[address >> kPageBits].push_back(address);
  return frames_[address];
}

void AddressCache::Forget(uint64_t start, uint64_t size) {
  if (size == 0) return;
  const uint64_t pages =
      ((start & ((1U << kPageBits) - 1)) + std::min(size - 1, UINT64_MAX / 2)) / (1U << kPageBits) +
      1;
  if (pages > 64 + addresses_by_page_.size()) return ForgetAll();
  for (uint64_t page = 0; page < pages; ++page) {
    const auto found = addresses_by_page_.find((start >> kPageBits) + page);
    if (found == addresses_by_page_.end()) continue;
    generation_ += std::erase_if(found.value(), [&](uint64_t address) {
      return address - start < size && frames_.erase(address) != 0;
    });
  }
}

void AddressCache::ForgetAll() {
  if (frames_.empty()) return;
  frames_ = decltype(frames_)();
  addresses_by_page_ = decltype(addresses_by_page_)();
  ++generation_;
}

}  // namespace tickscope::internal

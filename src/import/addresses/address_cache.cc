#include "import/addresses/address_cache.h"

#include <algorithm>
#include <bit>

namespace tickscope::internal {

void AddressCache::Remember(uint64_t address, bool is_caller, FrameId frame) {
  if (address == kFree) return;
  if (slots_taken_ * 2 >= slots_.size()) Rebuild();
  Slot& slot = slots_[Probe(address)];
  if (slot.address == kFree) ++slots_taken_;
  if (!slot.is_filled()) addresses_by_page_[address >> kPageBits].push_back(address);
  slot.address = address;
  (is_caller ? slot.caller : slot.leaf) = frame;
}

void AddressCache::Rebuild() {
  slots_taken_ = std::count_if(slots_.begin(), slots_.end(),
                               [](const Slot& slot) { return slot.is_filled(); });
  std::vector<Slot> old(std::max(kFewestSlots, std::bit_ceil(slots_taken_ * 3)));
  old.swap(slots_);
  for (const Slot& slot : old) {
    if (slot.is_filled()) slots_[Probe(slot.address)] = slot;
  }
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
      if (address - start >= size) return false;
      slots_[Probe(address)] = {address};
      return true;
    });
  }
}

void AddressCache::ForgetAll() {
  ++generation_;
  if (slots_taken_ == 0) return;
  slots_ = std::vector<Slot>(kFewestSlots);
  slots_taken_ = 0;
  addresses_by_page_ = decltype(addresses_by_page_)();
}

}  // namespace tickscope::internal

#pragma once

#include <cstdint>
#include <vector>

#include "base/hash_map.h"
#include "base/prefetch.h"
#include "base/table.h"
#include "model/ids.h"

namespace tickscope::internal {

// A hash table from addresses to the frames that they resolved to. Its owner makes it forget a
// range of addresses when the code there changes.
class AddressCache {
 public:
  // The frame of `address` as a leaf or as a caller; kNo if it is not remembered.
  FrameId Find(uint64_t address, bool is_caller) const {
    const Slot& slot = slots_[Probe(address)];
    return is_caller ? slot.caller : slot.leaf;
  }

  // Starts loading into the processor's cache what Find() will read.
  void Prefetch(uint64_t address) const {
    PrefetchMemory(&slots_[MixBits(address) & (slots_.size() - 1)]);
  }

  void Remember(uint64_t address, bool is_caller, FrameId frame);
  void Forget(uint64_t start, uint64_t size);
  void ForgetAll();

  // A number that changes whenever something is forgotten, for callers that keep frames of their
  // own.
  uint64_t generation() const { return generation_; }

 private:
  // Marks a free slot, so this one address is never remembered.
  static constexpr uint64_t kFree = UINT64_MAX;
  static constexpr size_t kFewestSlots = 1024;
  static constexpr int kPageBits = 10;

  // Forgetting empties a slot's frames and leaves its address, so probing needs no tombstones.
  struct Slot {
    uint64_t address = kFree;
    FrameId leaf = kNo<FrameId>;
    FrameId caller = kNo<FrameId>;

    bool is_filled() const { return leaf != kNo<FrameId> || caller != kNo<FrameId>; }
  };

  size_t Probe(uint64_t address) const {
    const size_t mask = slots_.size() - 1;
    size_t index = MixBits(address) & mask;
    while (slots_[index].address != address && slots_[index].address != kFree)
      index = (index + 1) & mask;
    return index;
  }

  void Rebuild();

  std::vector<Slot> slots_ = std::vector<Slot>(kFewestSlots);
  size_t slots_taken_ = 0;
  // The addresses of the filled slots, by page, so that Forget() need not search the table.
  HashMap<uint64_t, std::vector<uint64_t>> addresses_by_page_;
  uint64_t generation_ = 0;
};

}  // namespace tickscope::internal

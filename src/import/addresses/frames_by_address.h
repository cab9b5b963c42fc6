#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "base/table.h"
#include "model/ids.h"

namespace tickscope::internal {

// A hash table of fixed size, with the frame that each address last had. One thread writes to it,
// while any number read. A reader may get an earlier frame of the address, or none.
class FramesByAddress {
 public:
  // `slots` must be a power of two, and more than the addresses that will be stored.
  explicit FramesByAddress(size_t slots) : slots_(slots), shift_(64 - std::countr_zero(slots)) {}

  // Returns kNo if the address is not there.
  FrameId Find(uint64_t address) const { return Probe(address).frame; }

  // Find() for each address, but faster.
  void FindAll(std::span<const uint64_t> addresses, FrameId* frames) const;

  void Store(uint64_t address, FrameId frame);
  size_t slots() const { return slots_.size(); }

 private:
  // The address is written once, before the first frame, and counts only once a frame has been
  // seen. It is in halves to spare padding: a table that fits the processor's cache is many times
  // faster.
  struct Slot {
    std::atomic<FrameId> frame = kNo<FrameId>;
    std::atomic<uint32_t> low = 0;
    std::atomic<uint32_t> high = 0;

    uint64_t address() const {
      return uint64_t{high.load(std::memory_order_relaxed)} << 32 |
             low.load(std::memory_order_relaxed);
    }
  };
  struct Found {
    size_t index;
    FrameId frame;
  };

  static size_t HomeOf(uint64_t address, int shift) {
    return (address ^ address >> 32) * 0x9e3779b97f4a7c15 >> shift;
  }

  Found Probe(uint64_t address) const {
    for (size_t index = HomeOf(address, shift_);; index = (index + 1) & (slots_.size() - 1)) {
      const Slot& slot = slots_[index];
      const FrameId frame = slot.frame.load(std::memory_order_acquire);
      if (frame == kNo<FrameId> || slot.address() == address) return {index, frame};
    }
  }

  std::vector<Slot> slots_;
  int shift_;
};

}  // namespace tickscope::internal

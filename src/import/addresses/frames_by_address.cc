#include "import/addresses/frames_by_address.h"

#include <algorithm>
#include <array>

#include "base/prefetch.h"

namespace tickscope::internal {

// Most addresses are in the first slot that is tried. Taking those without a branch, and the others
// afterwards, lets many reads from memory overlap.
void FramesByAddress::FindAll(std::span<const uint64_t> addresses, FrameId* frames) const {
  constexpr size_t kAtOnce = 256;
  std::array<size_t, kAtOnce> displaced;  // NOLINT(*-member-init)
  const Slot* const slots = slots_.data();
  const int shift = shift_;
  for (size_t first = 0; first < addresses.size(); first += kAtOnce) {
    const size_t end = std::min(first + kAtOnce, addresses.size());
    for (size_t i = first; i < end; ++i) PrefetchMemory(&slots[HomeOf(addresses[i], shift)]);
    size_t count = 0;
    for (size_t i = first; i < end; ++i) {
      const Slot& slot = slots[HomeOf(addresses[i], shift)];
      frames[i] = slot.frame.load(std::memory_order_acquire);
      displaced[count] = i;
      count += slot.address() != addresses[i] ? 1 : 0;
    }
    for (const size_t i : std::span(displaced).first(count)) frames[i] = Find(addresses[i]);
  }
}

void FramesByAddress::Store(uint64_t address, FrameId frame) {
  const Found found = Probe(address);
  Slot& slot = slots_[found.index];
  if (found.frame == kNo<FrameId>) {
    slot.low.store(static_cast<uint32_t>(address), std::memory_order_relaxed);
    slot.high.store(static_cast<uint32_t>(address >> 32), std::memory_order_relaxed);
  }
  slot.frame.store(frame, std::memory_order_release);
}

}  // namespace tickscope::internal

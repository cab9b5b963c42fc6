#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/hash_map.h"
#include "import/addresses/frames_by_address.h"

namespace tickscope::internal {

// Remembers the frames that addresses resolved to, as a leaf and as a caller. Its owner makes it
// forget a range of addresses when the code there changes.
class AddressCache {
 public:
  AddressCache() { StartAnew(); }

  // Returns kNo if the address is not remembered.
  FrameId Find(uint64_t address, bool is_caller) const {
    const FrameId frame = roles_[is_caller].table->Find(address);
    return Holds(frame) ? frame : kNo<FrameId>;
  }

  // The address must not be remembered now, and `frame` must be higher than all before it.
  void Remember(uint64_t address, bool is_caller, FrameId frame);
  void Forget(uint64_t start, uint64_t size);
  void ForgetAll();

  // Whether `frame` was remembered and has not been forgotten. It may be kNo.
  bool Holds(FrameId frame) const {
    const uint32_t index = Index(frame) - first_frame_;
    return index < is_held_.size() && is_held_[index] != 0;
  }

  // For other threads to search. The owner must confirm what they find with Holds(), because the
  // table still contains frames that were forgotten. It gets no new ones once it has been outgrown.
  std::shared_ptr<const FramesByAddress> Share(bool is_caller) const {
    return roles_[is_caller].table;
  }

  // A number that changes whenever something is forgotten, for callers that keep frames of their
  // own.
  uint64_t generation() const { return generation_; }

 private:
  static constexpr int kPageBits = 11;
  static constexpr uint32_t kNoEntry = UINT32_MAX;

  struct Entry {
    uint64_t address;
    FrameId frame;
    uint32_t next_in_list;
  };

  // The entries of a page, so that Forget() need not search them all.
  struct List {
    uint32_t first = kNoEntry;
    uint32_t parts = 0;  // A bit for each 32nd of the page. It is set if an entry lies there.
  };

  struct Role {
    std::shared_ptr<FramesByAddress> table;
    std::vector<Entry> entries;
    HashMap<uint64_t, List> lists;  // By page.

    // Makes room for twice the entries, and indexes those that there are.
    void Rebuild();
    void Enter(uint32_t index);
  };

  static uint32_t PartOf(uint64_t address) {
    return uint32_t{1} << (address >> (kPageBits - 5)) % 32;
  }
  void StartAnew();
  void ForgetIn(Role& role, List& list, uint64_t first, uint64_t last);

  std::array<Role, 2> roles_;  // Leaves and callers. Callers are fewer, and found far more often.
  uint32_t first_frame_ = 0;
  std::vector<uint8_t> is_held_;  // From `first_frame_` on.
  uint64_t generation_ = 0;
};

}  // namespace tickscope::internal

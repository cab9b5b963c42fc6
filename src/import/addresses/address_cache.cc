#include "import/addresses/address_cache.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace tickscope::internal {

void AddressCache::Role::Enter(uint32_t index) {
  Entry& entry = entries[index];
  table->Store(entry.address, entry.frame);
  List& list = lists[entry.address >> kPageBits];
  entry.next_in_list = std::exchange(list.first, index);
  list.parts |= PartOf(entry.address);
}

void AddressCache::Role::Rebuild() {
  constexpr size_t kFewestSlots = 1024;
  const size_t slots = std::max(kFewestSlots, std::bit_ceil(entries.size() * 4));
  table = std::make_shared<FramesByAddress>(slots);
  lists = {};
  entries.reserve(slots / 2);
  for (uint32_t index = 0; index < entries.size(); ++index) Enter(index);
}

void AddressCache::StartAnew() {
  for (Role& role : roles_) (role = {}).Rebuild();
  is_held_.clear();
}

void AddressCache::Remember(uint64_t address, bool is_caller, FrameId frame) {
  if (is_held_.empty()) first_frame_ = Index(frame);
  is_held_.resize(Index(frame) - first_frame_);
  is_held_.push_back(1);
  Role& role = roles_[is_caller];
  if (role.entries.size() == role.table->slots() / 2) {
    std::erase_if(role.entries, [&](const Entry& entry) { return !Holds(entry.frame); });
    role.Rebuild();
  }
  role.entries.push_back({address, frame, kNoEntry});
  role.Enter(static_cast<uint32_t>(role.entries.size() - 1));
}

void AddressCache::Forget(uint64_t start, uint64_t size) {
  if (size == 0 || is_held_.empty()) return;
  const uint64_t last = start + std::min(size - 1, UINT64_MAX - start);
  const uint64_t first_page = start >> kPageBits;
  const uint64_t last_page = last >> kPageBits;
  for (Role& role : roles_) {
    const auto forget_in = [&](uint64_t page, List& list) {
      const uint32_t from_start = page == first_page ? ~(PartOf(start) - 1) : UINT32_MAX;
      const uint32_t up_to_last = page == last_page ? 2 * PartOf(last) - 1 : UINT32_MAX;
      if ((list.parts & from_start & up_to_last) != 0) ForgetIn(role, list, start, last);
    };
    // Whichever are fewer are visited: the pages of the range, or those in use.
    if (last_page - first_page < role.lists.size()) {
      for (uint64_t page = first_page; page <= last_page; ++page) {
        if (const auto at = role.lists.find(page); at != role.lists.end())
          forget_in(page, at.value());
      }
      continue;
    }
    for (auto at = role.lists.begin(); at != role.lists.end(); ++at) {
      if (at->first >= first_page && at->first <= last_page) forget_in(at->first, at.value());
    }
  }
}

void AddressCache::ForgetIn(Role& role, List& list, uint64_t first, uint64_t last) {
  list.parts = 0;
  for (uint32_t* at = &list.first; *at != kNoEntry;) {
    Entry& entry = role.entries[*at];
    if (entry.address < first || entry.address > last) {
      list.parts |= PartOf(entry.address);
      at = &entry.next_in_list;
    } else {
      is_held_[Index(entry.frame) - first_frame_] = 0;
      ++generation_;
      *at = entry.next_in_list;
    }
  }
}

void AddressCache::ForgetAll() {
  ++generation_;
  if (!is_held_.empty()) StartAnew();
}

}  // namespace tickscope::internal

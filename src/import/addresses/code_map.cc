#include "import/addresses/code_map.h"

#include <algorithm>

#include "base/lists.h"
#include "base/prefetch.h"

namespace tickscope::internal {

CodeMap::Position CodeMap::After(uint64_t address) const {
  size_t& block = recent_block_;
  const bool is_in_block = block < blocks_.size() && block_starts_[block] <= address &&
                           (block + 1 == blocks_.size() || address < block_starts_[block + 1]);
  if (!is_in_block) block = CountAtOrBelow(block_starts_, address) - 1;
  const std::vector<uint64_t>& starts = blocks_[block].starts;
  if (!is_in_block) {
    // Otherwise each step of the search would wait for memory in turn.
    for (size_t i = 0; i < starts.size(); i += kCacheLineBytes / sizeof(uint64_t))
      PrefetchMemory(&starts[i]);
  }
  if (!starts.empty() && starts.back() <= address) return {block, starts.size()};
  return {block, CountAtOrBelow(starts, address)};
}

const CodeMap::Object* CodeMap::AtOrBelow(uint64_t address) const {
  const auto [block, index] = After(address);
  return index == 0 ? nullptr : &blocks_[block].objects[index - 1];
}

void CodeMap::EraseBefore(Position position) {
  Block& block = blocks_[position.block];
  block.starts.erase(block.starts.begin() + position.index - 1);
  block.objects.erase(block.objects.begin() + position.index - 1);
  if (position.block == 0) return;
  if (block.starts.empty()) {
    blocks_.erase(blocks_.begin() + position.block);
    block_starts_.erase(block_starts_.begin() + position.block);
  } else {
    block_starts_[position.block] = block.starts.front();
  }
}

void CodeMap::Insert(const Object& object) {
  const uint64_t last =
      object.start + std::min(std::max<uint64_t>(object.size, 1) - 1, UINT64_MAX - object.start);
  Position at = After(last);
  while (at.index > 0) {
    const Object victim = blocks_[at.block].objects[at.index - 1];
    const bool starts_earlier = victim.start < object.start;
    if (starts_earlier && (object.size == 0 || object.start - victim.start >= victim.size)) break;
    on_change_(victim.start, victim.size);
    on_death_(victim);
    EraseBefore(at);
    at = After(last);
    if (starts_earlier) break;
  }
  ChangeOverhang(object.start);
  Block& block = blocks_[at.block];
  block.starts.insert(block.starts.begin() + at.index, object.start);
  block.objects.insert(block.objects.begin() + at.index, object);
  const uint64_t pages =
      object.size == 0 ? 0 : (last >> kPageBits) - (object.start >> kPageBits) + 1;
  for (uint64_t page = 0; page < std::min<uint64_t>(pages, had_code_.size()); ++page)
    had_code_[((object.start >> kPageBits) + page) % had_code_.size()] = true;
  if (block.starts.size() > kLongestBlock) {
    constexpr size_t kHalf = kLongestBlock / 2;
    Block upper{{block.starts.begin() + kHalf, block.starts.end()},
                {block.objects.begin() + kHalf, block.objects.end()}};
    block.starts.resize(kHalf);
    block.objects.resize(kHalf);
    block_starts_.insert(block_starts_.begin() + at.block + 1, upper.starts.front());
    blocks_.insert(blocks_.begin() + at.block + 1, std::move(upper));
  }
  on_change_(object.start, object.size);
}

std::optional<CodeMap::Object> CodeMap::Remove(uint64_t start) {
  const Object* found = StartingAt(start);
  if (found == nullptr) return std::nullopt;
  const Object object = *found;
  EraseBefore(After(start));
  ChangeOverhang(start);
  on_change_(start, object.size);
  return object;
}

void CodeMap::ChangeOverhang(uint64_t address) {
  if (const Object* earlier = Covering(address))
    on_change_(address, earlier->size - (address - earlier->start));
}

const CodeMap::Object* CodeMap::Covering(uint64_t address) const {
  if (!had_code_[(address >> kPageBits) % had_code_.size()]) return nullptr;
  const Object* nearest = AtOrBelow(address);
  return nearest != nullptr && address - nearest->start < nearest->size ? nearest : nullptr;
}

const CodeMap::Object* CodeMap::StartingAt(uint64_t start) const {
  const Object* nearest = AtOrBelow(start);
  return nearest != nullptr && nearest->start == start ? nearest : nullptr;
}

const CodeMap::Object* CodeMap::FirstAfter(uint64_t address) const {
  const auto [block, index] = After(address);
  if (index < blocks_[block].objects.size()) return &blocks_[block].objects[index];
  return block + 1 < blocks_.size() ? &blocks_[block + 1].objects.front() : nullptr;
}

}  // namespace tickscope::internal

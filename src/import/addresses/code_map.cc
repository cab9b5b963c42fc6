#include "import/addresses/code_map.h"

#include <algorithm>

namespace tickscope::internal {
namespace {

// How many of the sorted `items` have a key of at most `address`. Takes no unpredictable branch.
template <typename Item, typename Key>
size_t CountAtOrBelow(const std::vector<Item>& items, uint64_t address, const Key& key) {
  if (items.empty()) return 0;
  size_t first = 0;
  for (size_t length = items.size(); length > 1; length -= length / 2) {
    first += key(items[first + length / 2]) <= address ? length / 2 : 0;
  }
  return first + (key(items[first]) <= address ? 1 : 0);
}

}  // namespace

CodeMap::Position CodeMap::After(uint64_t address) const {
  const size_t block =
      CountAtOrBelow(block_starts_, address, [](uint64_t start) { return start; }) - 1;
  return {block, CountAtOrBelow(blocks_[block], address,
                                [](const Object& object) { return object.start; })};
}

const CodeMap::Object* CodeMap::AtOrBelow(uint64_t address) const {
  const auto [block, index] = After(address);
  return index == 0 ? nullptr : &blocks_[block][index - 1];
}

void CodeMap::EraseBefore(Position position) {
  Block& block = blocks_[position.block];
  block.erase(block.begin() + position.index - 1);
  if (position.block == 0) return;
  if (block.empty()) {
    blocks_.erase(blocks_.begin() + position.block);
    block_starts_.erase(block_starts_.begin() + position.block);
  } else {
    block_starts_[position.block] = block.front().start;
  }
}

void CodeMap::Insert(const Object& object) {
  const uint64_t last =
      object.start + std::min(std::max<uint64_t>(object.size, 1) - 1, UINT64_MAX - object.start);
  Position at = After(last);
  while (at.index > 0) {
    const Object victim = blocks_[at.block][at.index - 1];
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
  block.insert(block.begin() + at.index, object);
  if (block.size() > kLongestBlock) {
    Block upper(block.begin() + kLongestBlock / 2, block.end());
    block.resize(kLongestBlock / 2);
    block_starts_.insert(block_starts_.begin() + at.block + 1, upper.front().start);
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
  const Object* nearest = AtOrBelow(address);
  return nearest != nullptr && address - nearest->start < nearest->size ? nearest : nullptr;
}

const CodeMap::Object* CodeMap::StartingAt(uint64_t start) const {
  const Object* nearest = AtOrBelow(start);
  return nearest != nullptr && nearest->start == start ? nearest : nullptr;
}

const CodeMap::Object* CodeMap::FirstAfter(uint64_t address) const {
  const auto [block, index] = After(address);
  if (index < blocks_[block].size()) return &blocks_[block][index];
  return block + 1 < blocks_.size() ? &blocks_[block + 1].front() : nullptr;
}

}  // namespace tickscope::internal

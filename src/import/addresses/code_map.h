#pragma once

#include <bitset>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace tickscope::internal {

// Tracks which object lies at which address in the engine's memory. Engines seldom report that an
// object was freed, so an object is removed when a new one overlaps it.
class CodeMap {
 public:
  // Code, or a SharedFunctionInfo. The log gives no size for the latter, but its presence proves
  // that no earlier code extends over its address.
  struct Object {
    uint64_t start = 0;
    uint64_t size = 0;
    uint32_t id = 0;
    bool is_sfi = false;
  };

  // `on_change` is told every range whose meaning changes, and `on_death` every overwritten object.
  CodeMap(std::function<void(uint64_t start, uint64_t size)> on_change,
          std::function<void(const Object&)> on_death)
      : on_change_(std::move(on_change)), on_death_(std::move(on_death)) {}

  void Insert(const Object& object);
  std::optional<Object> Remove(uint64_t start);

  // The pointers are null if there is no such object, and are valid until the map changes.
  const Object* Covering(uint64_t address) const;
  const Object* StartingAt(uint64_t start) const;
  const Object* FirstAfter(uint64_t address) const;

 private:
  // Objects are kept sorted in short blocks, which causes far fewer cache misses than a tree.
  struct Block {
    std::vector<uint64_t> starts;  // Apart from the objects, so that a search reads less.
    std::vector<Object> objects;
  };
  static constexpr size_t kLongestBlock = 64;

  // Just past the last object that starts at or below an address.
  struct Position {
    size_t block;
    size_t index;
  };

  Position After(uint64_t address) const;
  const Object* AtOrBelow(uint64_t address) const;
  void EraseBefore(Position position);

  // If an earlier object covers `address`, tells `on_change_` of its part from there on.
  void ChangeOverhang(uint64_t address);

  std::vector<Block> blocks_ = std::vector<Block>(1);  // Only the first may be empty.
  std::vector<uint64_t> block_starts_ = {0};           // The first is always 0.
  // Where the last search ended. New code mostly follows the code before it, so the next search
  // tries this block and its end first.
  mutable size_t recent_block_ = 0;
  // A bit for each page in which code has ever been, by the page's number modulo the size. It
  // answers at once for most addresses in native code and in the heap.
  static constexpr int kPageBits = 14;
  std::bitset<1 << 16> had_code_;
  std::function<void(uint64_t, uint64_t)> on_change_;
  std::function<void(const Object&)> on_death_;
};

}  // namespace tickscope::internal

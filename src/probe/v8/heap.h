#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/process_image.h"
#include "model/ids.h"
#include "probe/v8/layout.h"

namespace tickscope::internal {

// A word as V8 stores it. If its lowest bit is set, it is an object's address plus one. Otherwise
// its upper half is a small integer, which V8 calls a Smi.
using Tagged = uint64_t;

// What a read that failed gives. It is neither a small integer nor the address of any object.
inline constexpr Tagged kNoValue = 1;

// Code that has been found is checked again after this long, in case V8 has freed it unseen.
inline constexpr Micros kTrustedTime = 10'000;

constexpr bool IsObject(Tagged value) {
  return (value & 7) == 1 && value != kNoValue && value >> 47 == 0;
}

constexpr std::optional<int32_t> SmallInteger(Tagged value) {
  if (static_cast<uint32_t>(value) != 0) return std::nullopt;
  return static_cast<int32_t>(value >> 32);
}

// Reads objects from the heap of a running V8. Any word may be garbage, because the collector moves
// and frees objects meanwhile. So every method takes any value, and bounds what it reads.
class Heap {
 public:
  // Both arguments must outlive it.
  Heap(const ProcessImage& process, const V8Layout& layout) : process_(process), layout_(layout) {}

  const ProcessImage& process() const { return process_; }
  const V8Layout& layout() const { return layout_; }

  Tagged Field(Tagged object, int64_t offset) const;

  // `count` words from the object's start, or none.
  std::vector<Tagged> Words(Tagged object, size_t count) const;

  // The instance type; -1 for anything but an object.
  int TypeOf(Tagged object) const;

  // Where a young object is now, if a collection has just moved it. Otherwise `object` itself.
  Tagged Forwarded(Tagged object) const;

  // An element of one of V8's arrays of words. A weak reference is made an ordinary one.
  Tagged Element(Tagged array, int64_t index) const;

  // The contents of one of V8's arrays of bytes. `header_bytes` come before them.
  std::optional<std::string> Bytes(Tagged array, int header_bytes = 16) const;

  // A string as UTF-8, in which each lone surrogate is U+FFFD. Nothing if it is not a string, or is
  // longer than `most_units` of UTF-16.
  std::optional<std::string> String(Tagged string, uint32_t most_units) const;

 private:
  bool AppendUnits(Tagged string, uint32_t length, std::u16string& units) const;
  bool AppendFlat(uint64_t characters, bool is_one_byte, uint32_t from, uint32_t count,
                  std::u16string& units) const;

  const ProcessImage& process_;
  const V8Layout& layout_;
  mutable Tagged known_map_of_maps_ = kNoValue;
};

}  // namespace tickscope::internal

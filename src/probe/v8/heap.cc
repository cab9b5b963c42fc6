#include "probe/v8/heap.h"

#include <algorithm>
#include <cstring>

#include "base/text/unicode.h"

namespace tickscope::internal {
namespace {

// These are the same in all the versions of layout.cc.
constexpr int kMapInstanceType = 12;
constexpr int kArrayLength = 8, kArrayElements = 16;
constexpr int kStringLength = 12, kStringData = 16, kStringSecondField = 24;

// The bits of a string's instance type.
constexpr int kFirstOtherType = 0x80, kRepresentationBits = 7, kOneByteBit = 8;
enum Representation { kSequential = 0, kConcatenated = 1, kExternal = 2, kSliced = 3, kThin = 5 };
constexpr int kUncachedBit = 16;

}  // namespace

Tagged Heap::Field(Tagged object, int64_t offset) const {
  return IsObject(object) ? process_.Load<Tagged>(object - 1 + offset).value_or(kNoValue)
                          : kNoValue;
}

std::vector<Tagged> Heap::Words(Tagged object, size_t count) const {
  std::vector<Tagged> words(count);
  if (!IsObject(object) || process_.Read(object - 1, words.data(), count * 8) != count * 8)
    words.clear();
  return words;
}

// An object starts with its map. The map of any map is one that is its own map.
int Heap::TypeOf(Tagged object) const {
  const std::vector<Tagged> map = Words(Field(object, 0), 2);
  if (map.empty() || !IsObject(map[0])) return -1;
  if (map[0] != known_map_of_maps_ && Field(map[0], 0) != map[0]) {
    // From V8 12, each context has a map of maps of its own, whose map is the usual one.
    const Tagged outer = Field(map[0], 0);
    if (!IsObject(outer) || Field(outer, 0) != outer) return -1;
  } else {
    known_map_of_maps_ = map[0];
  }
  return static_cast<uint16_t>(map[1] >> (8 * (kMapInstanceType - 8)));
}

Tagged Heap::Forwarded(Tagged object) const {
  const Tagged first = Field(object, 0);
  return IsObject(first + 1) ? first + 1 : object;
}

Tagged Heap::Element(Tagged array, int64_t index) const {
  if (index < 0 || index >= SmallInteger(Field(array, kArrayLength)).value_or(0)) return kNoValue;
  const Tagged element = Field(array, kArrayElements + 8 * index);
  return (element & 1) != 0 ? element & ~Tagged{2} : element;
}

std::optional<std::string> Heap::Bytes(Tagged array, int header_bytes) const {
  constexpr int32_t kMostBytes = 32 << 20;
  const int32_t size = SmallInteger(Field(array, kArrayLength)).value_or(-1);
  if (size < 0 || size > kMostBytes || TypeOf(array) < kFirstOtherType) return std::nullopt;
  return process_.Bytes(array - 1 + header_bytes, size);
}

std::optional<std::string> Heap::String(Tagged string, uint32_t most_units) const {
  if (!IsObject(string)) return std::nullopt;
  const std::optional<uint32_t> length = process_.Load<uint32_t>(string - 1 + kStringLength);
  std::u16string units;
  if (!length || *length > most_units || !AppendUnits(string, *length, units)) return std::nullopt;
  std::string text;
  text.reserve(units.size());
  AppendUtf8(units, text);
  return text;
}

// A string may be a tree of others. The limit on steps ends a cycle in damaged memory.
bool Heap::AppendUnits(Tagged string, uint32_t length, std::u16string& units) const {
  constexpr int kMostSteps = 20'000;
  struct Part {
    Tagged string;
    uint64_t from;
    uint64_t count;
  };
  const auto length_of = [&](Tagged part) -> uint64_t {
    return process_.Load<uint32_t>(part - 1 + kStringLength).value_or(0);
  };
  std::vector<Part> pending = {{string, 0, length}};
  for (int steps = 0; !pending.empty(); ++steps) {
    const auto [part, from, count] = pending.back();
    pending.pop_back();
    const int type = TypeOf(part);
    if (type < 0 || type >= kFirstOtherType || steps == kMostSteps ||
        from + count > length_of(part))
      return false;
    if (count == 0) continue;
    uint64_t characters = part - 1 + kStringData;
    switch (type & kRepresentationBits) {
      case kThin:
        pending.push_back({Field(part, kStringData), from, count});
        continue;
      case kSliced:
        pending.push_back(
            {Field(part, kStringData), from + (Field(part, kStringSecondField) >> 32), count});
        continue;
      case kConcatenated: {
        const Tagged first = Field(part, kStringData);
        const uint64_t split = std::clamp(length_of(first), from, from + count);
        if (split < from + count)
          pending.push_back(
              {Field(part, kStringSecondField), split - length_of(first), from + count - split});
        if (split > from) pending.push_back({first, from, split - from});
        continue;
      }
      case kExternal:
        if ((type & kUncachedBit) != 0)
          return false;  // Only its owner's code knows where the text is.
        characters = Field(part, kStringSecondField);
        break;
      case kSequential:
        break;
      default:
        return false;
    }
    if (!AppendFlat(characters, (type & kOneByteBit) != 0, from, count, units)) return false;
  }
  return true;
}

bool Heap::AppendFlat(uint64_t characters, bool is_one_byte, uint32_t from, uint32_t count,
                      std::u16string& units) const {
  const size_t size = units.size();
  if (!is_one_byte) {
    units.resize(size + count);
    return process_.Read(characters + 2 * uint64_t{from}, &units[size], 2 * size_t{count}) ==
           2 * size_t{count};
  }
  const std::optional<std::string> latin1 = process_.Bytes(characters + from, count);
  if (!latin1) return false;
  units.resize(size + count);
  std::transform(latin1->begin(), latin1->end(), &units[size],
                 [](char byte) { return static_cast<unsigned char>(byte); });
  return true;
}

}  // namespace tickscope::internal

#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "base/error.h"

namespace tickscope::internal {

// Reads the fields of a binary file at given offsets. A read outside the bytes throws Error.
class ByteReader {
 public:
  ByteReader() = default;
  explicit ByteReader(std::string_view bytes, std::endian order = std::endian::little)
      : bytes_(bytes), order_(order) {}

  std::string_view bytes() const { return bytes_; }
  uint64_t size() const { return bytes_.size(); }

  uint8_t U8(uint64_t offset) const { return Load<uint8_t>(offset); }
  uint16_t U16(uint64_t offset) const { return Load<uint16_t>(offset); }
  uint32_t U32(uint64_t offset) const { return Load<uint32_t>(offset); }
  uint64_t U64(uint64_t offset) const { return Load<uint64_t>(offset); }

  ByteReader Slice(uint64_t offset, uint64_t size_bytes) const {
    if (offset > size() || size_bytes > size() - offset) Fail();
    return ByteReader({bytes_.data() + offset, static_cast<size_t>(size_bytes)}, order_);
  }
  ByteReader From(uint64_t offset) const { return Slice(offset, size() - offset); }

  // The text up to the next NUL, or to the end.
  std::string_view String(uint64_t offset) const {
    const std::string_view rest = From(offset).bytes_;
    return rest.substr(0, rest.find('\0'));
  }

 private:
  [[noreturn]] static void Fail() { throw Error("it is damaged or cut short"); }

  template <typename Integer>
  Integer Load(uint64_t offset) const {
    Integer value;
    std::memcpy(&value, Slice(offset, sizeof(Integer)).bytes_.data(), sizeof(Integer));
    if (order_ == std::endian::native) return value;
    return static_cast<Integer>(__builtin_bswap64(value) >> (64 - 8 * sizeof(Integer)));
  }

  std::string_view bytes_;
  std::endian order_ = std::endian::little;
};

}  // namespace tickscope::internal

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
  uint16_t U16(uint64_t offset) const {
    const auto value = Load<uint16_t>(offset);
    return order_ == std::endian::native ? value : __builtin_bswap16(value);
  }
  uint32_t U32(uint64_t offset) const {
    const auto value = Load<uint32_t>(offset);
    return order_ == std::endian::native ? value : __builtin_bswap32(value);
  }
  uint64_t U64(uint64_t offset) const {
    const auto value = Load<uint64_t>(offset);
    return order_ == std::endian::native ? value : __builtin_bswap64(value);
  }

  ByteReader Slice(uint64_t offset, uint64_t size_bytes) const {
    Require(offset, size_bytes);
    return ByteReader({bytes_.data() + offset, static_cast<size_t>(size_bytes)}, order_);
  }
  ByteReader From(uint64_t offset) const { return Slice(offset, size() - offset); }

  // The text up to the next NUL, or to the end.
  std::string_view String(uint64_t offset) const {
    const std::string_view rest = From(offset).bytes_;
    return rest.substr(0, rest.find('\0'));
  }

 private:
  void Require(uint64_t offset, uint64_t size_bytes) const {
    if (offset > size() || size_bytes > size() - offset) Fail();
  }
  [[noreturn]] static void Fail() { throw Error("it is damaged or cut short"); }

  template <typename Integer>
  Integer Load(uint64_t offset) const {
    Require(offset, sizeof(Integer));
    Integer value;
    std::memcpy(&value, bytes_.data() + offset, sizeof(Integer));
    return value;
  }

  std::string_view bytes_;
  std::endian order_ = std::endian::little;
};

}  // namespace tickscope::internal

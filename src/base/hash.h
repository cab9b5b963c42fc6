#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace tickscope::internal {

// Spreads every input bit over the result, as tables with power-of-two sizes need.
constexpr uint64_t MixBits(uint64_t value) {
  value = (value ^ (value >> 32)) * 0x9e3779b97f4a7c15;
  return value ^ (value >> 29);
}

// Hashes integers, ids, strings, and tuples of them.
struct Hash {
  template <typename T>
  size_t operator()(const T& value) const {
    if constexpr (std::is_convertible_v<T, std::string_view>) {
      return std::hash<std::string_view>()(value);
    } else if constexpr (std::is_scalar_v<T>) {
      return MixBits(static_cast<uint64_t>(value));
    } else {
      uint64_t hash = 0;
      std::apply([&](const auto&... part) { ((hash = MixBits(hash + (*this)(part))), ...); },
                 value);
      return hash;
    }
  }
};

}  // namespace tickscope::internal

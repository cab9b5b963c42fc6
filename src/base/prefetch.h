#pragma once

#include <cstddef>

namespace tickscope::internal {

inline constexpr size_t kCacheLineBytes = 64;

// Starts loading `address` into the processor's cache.
inline void PrefetchMemory(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");  // GCC takes a function that only prefetches to have no effect, and drops it.
}

}  // namespace tickscope::internal

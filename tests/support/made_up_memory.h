#pragma once

#include <algorithm>
#include <cstring>
#include <string>

#include "base/process_image.h"

namespace tickscope::internal {

// A process whose only memory is `bytes`, at kStart.
struct MadeUpMemory final : ProcessImage {
  static constexpr uint64_t kStart = 0x10000;

  size_t Read(uint64_t address, void* buffer, size_t size) const override {
    if (address - kStart >= bytes.size()) return 0;
    return bytes.copy(static_cast<char*>(buffer), size, address - kStart);
  }
  std::vector<MemoryRegion> Regions() const override { return {}; }
  MappedBytes FileOf(const MemoryRegion& /*region*/) const override { return nullptr; }

  std::string bytes;
};

}  // namespace tickscope::internal

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/io/files.h"

// What the layer `os` shows of another process to the code that makes sense of it.

namespace tickscope::internal {

struct MemoryRegion {
  uint64_t start = 0;
  uint64_t end = 0;
  uint64_t file_offset = 0;
  uint64_t inode = 0;
  bool is_executable = false;
  std::string path;  // As the process sees it. Empty for plain memory, or a name such as "[vdso]".
};

// A process that is running while it is read. Its memory is untrusted, and may change between any
// two reads.
class ProcessImage {
 public:
  virtual ~ProcessImage() = default;

  // Copies up to `size` bytes, and returns how many there were before unreadable memory.
  virtual size_t Read(uint64_t address, void* buffer, size_t size) const = 0;

  // In order of address. Empty once the process has ended.
  virtual std::vector<MemoryRegion> Regions() const = 0;

  // The file behind a region, found as the process itself would find it. Null if it cannot be read.
  // It may have been replaced since the process mapped it.
  virtual MappedBytes FileOf(const MemoryRegion& region) const = 0;

  template <typename Value>
  std::optional<Value> Load(uint64_t address) const {
    Value value{};
    if (Read(address, &value, sizeof value) != sizeof value) return std::nullopt;
    return value;
  }

  // Nothing unless all the bytes can be read.
  std::optional<std::string> Bytes(uint64_t address, size_t size) const {
    std::string bytes(size, '\0');
    if (Read(address, bytes.data(), size) != size) return std::nullopt;
    return bytes;
  }
};

// The registers of x86-64 that have a use here, by their DWARF numbers.
enum Register : uint8_t { kRdx = 1, kRbp = 6, kRsp = 7, kR13 = 13, kRip = 16, kRegisterCount };

// One thread at one moment.
struct ThreadSnapshot {
  std::array<uint64_t, kRegisterCount> registers{};
  // False for a thread that sleeps in the kernel, of which Linux tells only kRsp and kRip.
  bool has_all_registers = true;
  std::string_view stack;  // A copy of the memory from kRsp upwards. It may stop at any depth.
};

}  // namespace tickscope::internal

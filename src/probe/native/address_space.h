#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/process_image.h"
#include "probe/native/binary.h"

namespace tickscope::internal {

// The binaries that have been read, by their first bytes and their sizes, so that the processes of
// a cluster share them.
using BinaryCache = std::map<std::pair<std::string, size_t>, std::shared_ptr<Binary>>;

// Knows what is mapped where in a running process, and notices libraries that it loads later.
class AddressSpace {
 public:
  // Where an instruction is.
  struct Place {
    bool is_code = false;      // Otherwise the address cannot be an instruction's.
    std::string_view path;     // Empty for code that was generated at run time.
    Binary* binary = nullptr;  // Null if the file cannot be read, or is no longer the mapped one.
    uint64_t linked_address = 0;
  };

  // Both arguments must outlive it.
  AddressSpace(const ProcessImage& process, BinaryCache& cache);

  // Reads the list of regions again if `address` is in no known code, though not so often that this
  // slows the process. The place is valid until the next call that may do so.
  Place Locate(uint64_t address);
  Place LocateKnown(uint64_t address);

  // The end of the region that holds a thread's stack; 0 if there is none.
  uint64_t EndOfStack(uint64_t stack_pointer);

  // The binary that exports a symbol with this prefix. Null if none does.
  Binary* FindExporter(std::string_view prefix);

  // Where the process runs a linked address of `binary`; 0 if it does not.
  uint64_t RunningAddress(const Binary& binary, uint64_t linked_address);

  // Says that `size` bytes of code from a linked address may also have been copied into plain
  // memory. V8 does that with its builtins where it cannot map their file a second time.
  void ExpectCopies(Binary& binary, uint64_t linked_address, uint64_t size);

 private:
  struct File {
    std::string path;
    std::shared_ptr<Binary> binary;
  };
  struct Copy {
    const File* file = nullptr;
    uint64_t linked_address = 0;
    uint64_t size = 0;
    std::string_view first_bytes;
    std::vector<uint64_t> starts;
  };

  bool RefreshIfDue();
  void FindCopies();
  const MemoryRegion* RegionAt(uint64_t address) const;
  const File& FileOf(const MemoryRegion& region);
  std::shared_ptr<Binary> Open(const MemoryRegion& region);

  const ProcessImage& process_;
  BinaryCache& cache_;
  std::vector<MemoryRegion> regions_;
  std::vector<const File*> files_of_regions_;               // Null until needed.
  std::map<std::pair<uint64_t, std::string>, File> files_;  // By inode and path.
  Copy builtins_;
  std::chrono::steady_clock::time_point next_refresh_;
};

}  // namespace tickscope::internal

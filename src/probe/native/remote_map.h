#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/process_image.h"

namespace tickscope::internal {

// A std::map of libstdc++ in another process, whose keys are addresses. The process may rebalance
// it at any time, so an entry is only a hint, which the caller must confirm by other means.
class RemoteMap {
 public:
  struct Entry {
    uint64_t key;
    uint64_t value[2];  // The second word is garbage for a value of one word.
  };

  // The maps, empty ones too, that are members of the object in the given range. They are known by
  // their shape, which a std::set shares. `process` must outlive them.
  static std::vector<RemoteMap> FindIn(const ProcessImage& process, uint64_t start,
                                       size_t size_bytes);

  // The address of the member that follows the map.
  uint64_t end_address() const;

  // The entry with the greatest key that is not above `key`.
  std::optional<Entry> AtOrBefore(uint64_t key) const;

 private:
  RemoteMap(const ProcessImage& process, uint64_t header) : process_(&process), header_(header) {}

  const ProcessImage* process_;
  uint64_t header_;
};

}  // namespace tickscope::internal

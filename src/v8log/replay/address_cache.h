#pragma once

#include <cstdint>
#include <vector>

#include "base/hash_map.h"
#include "base/table.h"
#include "model/ids.h"

namespace tickscope::internal {

// Remembers the frames that addresses resolved to, until the memory there changes.
class AddressCache {
 public:
  // The frame of `address` as a leaf or as a caller; kNo until the caller fills it in. The
  // reference lasts until the next call.
  FrameId& Slot(uint64_t address, bool is_caller) {
    auto found = frames_.find(address);
    Frames& frames = found != frames_.end() ? found.value() : Add(address);
    return is_caller ? frames.caller : frames.leaf;
  }

  void Forget(uint64_t start, uint64_t size);
  void ForgetAll();

  // Changes whenever something was forgotten.
  uint64_t generation() const { return generation_; }

 private:
  struct Frames {
    FrameId leaf = kNo<FrameId>;
    FrameId caller = kNo<FrameId>;
  };
  static constexpr int kPageBits = 10;

  Frames& Add(uint64_t address);

  HashMap<uint64_t, Frames> frames_;
  HashMap<uint64_t, std::vector<uint64_t>> addresses_by_page_;
  uint64_t generation_ = 0;
};

}  // namespace tickscope::internal

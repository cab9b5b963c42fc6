#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "import/addresses/address_cache.h"
#include "import/v8/scan/chunk.h"

namespace tickscope::internal {

// What was found early for one tick, to be passed to StackResolver::FrameAt().
struct FoundFrames {
  FrameId leaf = kNo<FrameId>;
  std::span<const FrameId> new_callers;  // One for each of Tick::new_frames, or none at all.
};

// Resolves the ticks of a chunk on the thread that scanned it, against the history of code as far
// as it has been replayed by then. Nearly every address has been met before, and its code is still
// there when the replay reaches the tick. The replay confirms that, and resolves the rest. So the
// result never depends on how far ahead a thread was.
class EarlyFrames {
 public:
  // For the replaying thread: says where to look for the next chunk that this will be given.
  // `process` numbers the logs that are joined in the input, each of which has its own cache.
  void Follow(const AddressCache& cache, uint64_t process);

  // For the scanning thread.
  void Find(const Chunk& chunk);

  // For the replaying thread. `first_caller` is where the tick's part of Chunk::addresses starts.
  FoundFrames Of(const Chunk& chunk, size_t tick, size_t first_caller, uint64_t process) const {
    if (leaf_table_ == nullptr || process != process_) return {};
    return {leaves_[tick], {callers_.data() + first_caller, chunk.ticks[tick].new_frames}};
  }

 private:
  std::shared_ptr<const FramesByAddress> leaf_table_;
  std::shared_ptr<const FramesByAddress> caller_table_;
  uint64_t process_ = 0;
  std::vector<uint64_t> leaf_addresses_;
  std::vector<FrameId> leaves_;
  std::vector<FrameId> callers_;
};

}  // namespace tickscope::internal

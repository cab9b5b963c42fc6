#include "import/v8/replay/early_frames.h"

namespace tickscope::internal {

void EarlyFrames::Follow(const AddressCache& cache, uint64_t process) {
  leaf_table_ = cache.Share(false);
  caller_table_ = cache.Share(true);
  process_ = process;
}

void EarlyFrames::Find(const Chunk& chunk) {
  if (leaf_table_ == nullptr) return;
  leaf_addresses_.clear();
  for (const Tick& tick : chunk.ticks) leaf_addresses_.push_back(tick.pc);
  leaves_.resize(leaf_addresses_.size());
  leaf_table_->FindAll(leaf_addresses_, leaves_.data());
  callers_.resize(chunk.addresses.size());
  caller_table_->FindAll(chunk.addresses, callers_.data());
}

}  // namespace tickscope::internal

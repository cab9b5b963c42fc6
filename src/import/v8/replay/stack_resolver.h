#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "import/addresses/address_cache.h"
#include "import/addresses/native_modules.h"
#include "import/v8/code/code_tracker.h"
#include "model/build/profile_builder.h"

namespace tickscope::internal {

// Turns addresses into frames and stacks, as the code lies at this moment.
class StackResolver {
 public:
  StackResolver(ProfileBuilder& builder, CodeTracker& code, const NativeModules& modules,
                AddressCache& cache)
      : builder_(builder), code_(code), modules_(modules), cache_(cache) {}

  FrameId FrameAt(uint64_t address, bool is_caller) {
    const FrameId cached = cache_.Find(address, is_caller);
    return cached != kNo<FrameId> ? cached : Resolve(address, is_caller);
  }

  // Starts loading what the frames of a later tick will need.
  void Prefetch(uint64_t pc, std::span<const uint64_t> callers) const {
    cache_.Prefetch(pc);
    for (uint64_t caller : callers) cache_.Prefetch(caller);
  }

  // The stack of `callers`, outermost first, of which the first `unchanged` are those of the last
  // call that had any. A truncated stack hangs under a marker.
  StackId StackOf(std::span<const uint64_t> callers, size_t unchanged, bool is_truncated);

 private:
  FrameId Resolve(uint64_t address, bool is_caller);
  StackId TruncatedRoot();

  ProfileBuilder& builder_;
  CodeTracker& code_;
  const NativeModules& modules_;
  AddressCache& cache_;

  std::vector<StackId> path_;  // The stack down to each caller of the last call.
  uint64_t path_generation_ = 0;
  bool path_is_truncated_ = false;
  StackId truncated_root_ = kNo<StackId>;
};

}  // namespace tickscope::internal

#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/serial_queue.h"
#include "import/addresses/stack_resolver.h"

namespace tickscope::internal {

// Makes the stacks of a log's ticks in two steps. Addresses become frames at once, since that needs
// the code as it is at the tick. Putting the frames into the tree of stacks needs nothing else and
// takes about as long, so it is posted in batches for another thread to do.
class TickStacks {
 public:
  // The queue must outlive this. The builder's profile must get no stacks from elsewhere.
  TickStacks(ProfileBuilder& builder, StackResolver& resolver, SerialQueue& queue);

  // Reserves room. Call it before the first tick.
  void Expect(size_t ticks, size_t stacks);

  // Gives the next tick its callers, outermost first. The first `unchanged` of them must equal
  // those of the last call that had any, and are not resolved again. A truncated stack hangs under
  // a "(truncated)" frame. `found` is what was found early for the last found.size() callers.
  void SetCallers(std::span<const uint64_t> callers, size_t unchanged,
                  std::span<const FrameId> found, bool is_truncated);

  // Ends the tick with up to two more frames. Either may be kNo.
  void EndTick(FrameId last_caller, FrameId leaf);

  // Gives the profile its stacks, and each sample that of the tick with the same index.
  void Finish(std::span<Sample> samples);

 private:
  struct Step {
    uint32_t kept = 0;   // The frames of the last step with callers that are this one's too.
    uint32_t added = 0;  // Further callers, which are the next of the batch's frames.
    FrameId last_caller = kNo<FrameId>;
    FrameId leaf = kNo<FrameId>;
  };
  struct Batch {
    std::vector<Step> steps;
    std::vector<FrameId> frames;
  };
  struct Tree;

  void PostBatch();

  ProfileBuilder& builder_;
  StackResolver& resolver_;
  SerialQueue& queue_;
  std::shared_ptr<Tree> tree_;  // Only the posted tasks use it, until Finish().
  Batch batch_;
  Step step_;

  // About the last tick that had callers.
  size_t depth_ = 0;
  uint64_t generation_ = 0;
  bool is_truncated_ = false;
};

}  // namespace tickscope::internal

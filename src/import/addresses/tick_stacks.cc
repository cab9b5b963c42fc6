#include "import/addresses/tick_stacks.h"

#include <algorithm>
#include <utility>

namespace tickscope::internal {
namespace {

constexpr size_t kFramesInBatch = 8192;

}  // namespace

struct TickStacks::Tree {
  StackTree stacks;
  std::vector<StackId> of_ticks;
  std::vector<StackId> path = {StackTree::kRoot};  // The stack at each depth of the last callers.

  void Add(const Batch& batch) {
    const FrameId* frame = batch.frames.data();
    for (const Step& step : batch.steps) {
      const size_t depth = size_t{step.kept} + step.added;
      if (path.size() <= depth) path.resize(depth + 1);
      StackId stack = path[step.kept];
      for (size_t at = step.kept; at < depth; ++at)
        path[at + 1] = stack = stacks.Intern(stack, *frame++);
      if (step.last_caller != kNo<FrameId>) stack = stacks.Intern(stack, step.last_caller);
      if (step.leaf != kNo<FrameId>) stack = stacks.Intern(stack, step.leaf);
      of_ticks.push_back(stack);
    }
  }
};

TickStacks::TickStacks(ProfileBuilder& builder, StackResolver& resolver, SerialQueue& queue)
    : builder_(builder), resolver_(resolver), queue_(queue), tree_(std::make_shared<Tree>()) {}

void TickStacks::Expect(size_t ticks, size_t stacks) {
  tree_->of_ticks.reserve(ticks);
  tree_->stacks.Reserve(stacks);
}

void TickStacks::SetCallers(std::span<const uint64_t> callers, size_t unchanged,
                            std::span<const FrameId> found, bool is_truncated) {
  if (callers.empty()) return;
  const bool still_hold =
      generation_ == resolver_.cache().generation() && is_truncated_ == is_truncated;
  const size_t kept = still_hold ? std::min(unchanged, depth_) : 0;
  generation_ = resolver_.cache().generation();
  is_truncated_ = is_truncated;
  depth_ = callers.size();

  const size_t first = batch_.frames.size();
  if (is_truncated && kept == 0) batch_.frames.push_back(builder_.MarkerFrame(kTruncatedName));
  found = found.last(std::min(found.size(), depth_ - kept));
  for (const uint64_t caller : callers.subspan(kept, depth_ - kept - found.size()))
    batch_.frames.push_back(resolver_.FrameAt(caller, true));
  const uint64_t* caller = callers.last(found.size()).data();
  batch_.frames.insert(batch_.frames.end(), found.begin(), found.end());
  for (FrameId& frame : std::span(batch_.frames).last(found.size()))
    frame = resolver_.FrameAt(*caller++, true, frame);
  step_.kept = static_cast<uint32_t>(kept + (is_truncated && kept > 0 ? 1 : 0));
  step_.added = static_cast<uint32_t>(batch_.frames.size() - first);
}

void TickStacks::EndTick(FrameId last_caller, FrameId leaf) {
  step_.last_caller = last_caller;
  step_.leaf = leaf;
  batch_.steps.push_back(std::exchange(step_, {}));
  if (batch_.frames.size() + batch_.steps.size() < kFramesInBatch) return;
  PostBatch();
  batch_.frames.reserve(kFramesInBatch + kFramesInBatch / 8);
}

void TickStacks::PostBatch() {
  queue_.Post([tree = tree_, batch = std::exchange(batch_, {})] { tree->Add(batch); });
}

void TickStacks::Finish(std::span<Sample> samples) {
  PostBatch();
  queue_.Drain();
  for (size_t i = 0; i < samples.size(); ++i) samples[i].stack = tree_->of_ticks[i];
  builder_.profile().stacks = std::move(tree_->stacks);
}

}  // namespace tickscope::internal

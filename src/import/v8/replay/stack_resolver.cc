#include "import/v8/replay/stack_resolver.h"

#include <algorithm>

namespace tickscope::internal {

FrameId StackResolver::Resolve(uint64_t address, bool is_caller) {
  Profile& profile = builder_.profile();
  // Logged code wins over the library around it, so that embedded builtins keep their names.
  const auto position = code_.Find(address);
  const FrameId frame = profile.frames.Add(
      {.code = position ? code_.RowOf(position->code, profile) : modules_.RowAt(address),
       .is_caller = is_caller,
       .offset = position ? position->offset : address});
  cache_.Remember(address, is_caller, frame);
  return frame;
}

StackId StackResolver::StackOf(std::span<const uint64_t> callers, size_t unchanged,
                               bool is_truncated) {
  if (callers.empty()) return StackTree::kRoot;
  const bool path_holds =
      path_generation_ == cache_.generation() && path_is_truncated_ == is_truncated;
  const size_t kept = path_holds ? std::min(unchanged, path_.size()) : 0;
  path_generation_ = cache_.generation();
  path_is_truncated_ = is_truncated;
  path_.resize(callers.size());

  StackId stack = kept > 0 ? path_[kept - 1] : is_truncated ? TruncatedRoot() : StackTree::kRoot;
  StackTree& stacks = builder_.profile().stacks;
  for (size_t depth = kept; depth < callers.size(); ++depth) {
    path_[depth] = stack = stacks.Intern(stack, FrameAt(callers[depth], true));
  }
  return stack;
}

StackId StackResolver::TruncatedRoot() {
  if (truncated_root_ == kNo<StackId>) {
    const CodeId marker =
        builder_.InternCode(builder_.InternFunction(FunctionKind::kMarker, kTruncatedName));
    truncated_root_ =
        builder_.profile().stacks.Intern(StackTree::kRoot, builder_.InternFrame({.code = marker}));
  }
  return truncated_root_;
}

}  // namespace tickscope::internal

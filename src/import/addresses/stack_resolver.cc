#include "import/addresses/stack_resolver.h"

#include <algorithm>

namespace tickscope::internal {

FrameId StackResolver::Resolve(uint64_t address, bool is_caller) {
  // Generated code wins over the library around it, so that embedded builtins keep their names.
  std::optional<Frame> row = find_code_(address);
  if (!row) row = Frame{.code = modules_.RowAt(address), .offset = address};
  row->is_caller = is_caller;
  const FrameId frame = builder_.profile().frames.Add(*row);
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

  StackId stack = kept > 0       ? path_[kept - 1]
                  : is_truncated ? builder_.TruncatedRoot()
                                 : StackTree::kRoot;
  StackTree& stacks = builder_.profile().stacks;
  for (size_t depth = kept; depth < callers.size(); ++depth) {
    path_[depth] = stack = stacks.Intern(stack, FrameAt(callers[depth], true));
  }
  return stack;
}

}  // namespace tickscope::internal

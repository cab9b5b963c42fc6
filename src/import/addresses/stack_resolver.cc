#include "import/addresses/stack_resolver.h"

namespace tickscope::internal {

FrameId StackResolver::Resolve(uint64_t address, bool is_caller) {
  if (const FrameId cached = cache_.Find(address, is_caller); cached != kNo<FrameId>) return cached;
  // Generated code wins over the library around it, so that embedded builtins keep their names.
  std::optional<Frame> row = find_code_(address);
  if (!row) row = Frame{.code = modules_.RowAt(address), .offset = address};
  row->is_caller = is_caller;
  const FrameId frame = builder_.profile().frames.Add(*row);
  cache_.Remember(address, is_caller, frame);
  return frame;
}

}  // namespace tickscope::internal

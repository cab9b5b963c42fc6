#pragma once

#include <optional>
#include <vector>

#include "view/view.h"

namespace tickscope::internal {

// A function and the bytes that it allocated, with those of the builtins that it called.
struct Allocator {
  SourceFunction function;
  Weight bytes;
  // For a function outside the app: the app's function that caused over half of them, if one did.
  std::optional<SourceFunction> app_caller;
};

// What a summary says about memory. Its strings belong to the view that it was made from.
struct MemoryUse {
  Weight allocated;
  std::optional<Weight> live;         // At the end, if the recording tells.
  std::vector<Allocator> allocators;  // The largest few, like `holders`.
  std::vector<Allocator> holders;     // By their live bytes.
  // The function that most steadily adds to the heap, with the live bytes that it has allocated
  // since start-up. It is the app's innermost function, if the stacks have one.
  std::optional<Allocator> growth;
};

// `allocations` must be a view of the measure "allocated".
MemoryUse MeasureMemoryUse(const View& allocations);

}  // namespace tickscope::internal

#pragma once

#include <optional>

#include "analysis/calls/top.h"
#include "view/filter.h"
#include "view/places.h"

namespace tickscope::internal {

// Applies a view's filter to events, such as deoptimisations, which have a place but no stack.
class EventFilter {
 public:
  explicit EventFilter(const View& view);

  bool expands_inlined() const { return expands_inlined_; }

  // The own time of the place's function in the view.
  Weight OwnTimeAt(const SourcePlace& place) const;

  // --focus keeps the functions that match, and those that ran below one that does.
  bool Keeps(const SourcePlace& place, const std::optional<ViewFunction>& inlined_into);

 private:
  Patterns patterns_;
  bool expands_inlined_;
  Table<ViewFunctionId, Totals> totals_;
};

// The major version of the V8 that wrote the thread's log; 0 for other inputs and the oldest logs.
int V8MajorVersion(const Thread& thread);

}  // namespace tickscope::internal

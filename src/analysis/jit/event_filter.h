#pragma once

#include <optional>

#include "source/source_reader.h"
#include "view/sum.h"

namespace tickscope::internal {

// Applies a view's filter to events, such as deoptimisations, which have a place but no stack.
class EventFilter {
 public:
  // Both must outlive the filter.
  EventFilter(const View& view, const TotalsByFunction& totals);

  // The own time of the place's function in the view.
  Weight OwnTimeAt(const SourcePlace& place) const;

  // Whether an event at `place` passes the filter. --focus keeps the functions that match, and also
  // those that were sampled under a caller that matches.
  bool Keeps(const SourcePlace& place, const std::optional<SourceFunction>& inlined_into);

 private:
  Patterns patterns_;
  const View& view_;
  const TotalsByFunction& totals_;
};

}  // namespace tickscope::internal

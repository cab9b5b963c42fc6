#include "analysis/jit/event_filter.h"

namespace tickscope::internal {

EventFilter::EventFilter(const View& view, const TotalsByFunction& totals)
    : patterns_(view.filter), view_(view), totals_(totals) {}

Weight EventFilter::OwnTimeAt(const SourcePlace& place) const {
  if (Index(place.function_id) >= view_.rows_of_functions.size()) return {};
  const ViewFunctionId row = view_.rows_of_functions[place.function_id];
  return row != kNo<ViewFunctionId> ? totals_[row].own : Weight();
}

bool EventFilter::Keeps(const SourcePlace& place,
                        const std::optional<SourceFunction>& inlined_into) {
  if (patterns_.empty()) return true;
  SourceFunction function = place.function;
  function.file = place.file;
  uint8_t verdict = patterns_.Match(function);
  if ((verdict & Patterns::kHidden) != 0) return false;
  if (inlined_into) verdict |= patterns_.Match(*inlined_into);
  return patterns_.Keeps(verdict) ||
         ((verdict & Patterns::kIgnored) == 0 && OwnTimeAt(place).ticks > 0);
}

}  // namespace tickscope::internal

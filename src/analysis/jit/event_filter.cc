#include "analysis/jit/event_filter.h"

#include <algorithm>

#include "base/text/strings.h"

namespace tickscope::internal {

EventFilter::EventFilter(const View& view)
    : patterns_(view.filter ? *view.filter : Filter()),
      expands_inlined_(!view.filter || view.filter->expand_inlined),
      totals_(TotalsByFunction(view)) {}

Weight EventFilter::OwnTimeAt(const SourcePlace& place) const {
  return Index(place.function_id) < totals_.size() ? totals_[place.function_id].own : Weight();
}

bool EventFilter::Keeps(const SourcePlace& place, const std::optional<ViewFunction>& inlined_into) {
  if (patterns_.empty()) return true;
  uint8_t verdict = patterns_.Match(place.function.name, place.file);
  if ((verdict & Patterns::kHidden) != 0) return false;
  if (inlined_into) verdict |= patterns_.Match(inlined_into->name, inlined_into->file);
  return patterns_.Keeps(verdict) ||
         ((verdict & Patterns::kIgnored) == 0 && OwnTimeAt(place).ticks > 0);
}

int V8MajorVersion(const Thread& thread) {
  std::string_view engine = thread.engine;
  if (!ConsumePrefix(engine, "V8 ")) return 0;
  return static_cast<int>(
      std::clamp<int64_t>(ParseInteger(TakeUntil(engine, '.')).value_or(0), 0, INT32_MAX));
}

}  // namespace tickscope::internal

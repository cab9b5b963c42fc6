#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "model/ids.h"

namespace tickscope::internal {

// A span of time that includes both its ends. By default it holds all times.
struct TimeRange {
  Micros start = std::numeric_limits<Micros>::min();
  Micros end = std::numeric_limits<Micros>::max();

  bool Contains(Micros time) const { return time >= start && time <= end; }
  // The length of the part of this range that lies between the two times.
  Micros Overlap(Micros from, Micros to) const {
    from = std::max(from, start);
    to = std::min(to, end);
    return to > from ? to - from : 0;
  }
  bool operator==(const TimeRange&) const = default;
  bool is_everything() const { return *this == TimeRange(); }

  // The same span on a clock that started `delay` later. An open end stays open.
  TimeRange OnClockDelayedBy(Micros delay) const {
    return {start == TimeRange().start ? start : start - delay,
            end == TimeRange().end ? end : end - delay};
  }
};

}  // namespace tickscope::internal

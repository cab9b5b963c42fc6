#pragma once

#include <algorithm>
#include <vector>

#include "model/thread.h"

namespace tickscope::internal {

// Milliseconds on a timeline.
struct Interval {
  double start = 0;
  double end = 0;

  double length() const { return std::max(0.0, end - start); }
  Interval Within(Interval limits) const {
    return {std::max(start, limits.start), std::min(end, limits.end)};
  }
};

// One thread's times with the cost of logging taken out: each tick, timer and deoptimisation
// record adds `distortion_ms` to an offset that is subtracted from its time.
class PlotClock {
 public:
  PlotClock(const Thread& thread, double distortion_ms);

  double OfSample(size_t index) const {
    return ToMs(thread_.samples[index].time) - OffsetAtSample(index);
  }
  double EventOffset(size_t index) const {
    return distortion_ms_ *
           static_cast<double>(thread_.events[index].samples_before + costly_events_[index + 1]);
  }
  // For a time that is no record's: the offset is that of the first tick not before it.
  double Of(Micros time) const;

  // From the first record to the last.
  Interval Extent() const;

 private:
  double OffsetAtSample(size_t index) const;

  const Thread& thread_;
  double distortion_ms_;
  std::vector<size_t> costly_events_;  // How many of the first N events add to the offset.
};

}  // namespace tickscope::internal

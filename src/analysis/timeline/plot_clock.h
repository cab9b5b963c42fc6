#pragma once

#include <algorithm>
#include <vector>

#include "model/thread.h"

namespace tickscope::internal {

// A span of time on a timeline, in milliseconds.
struct Interval {
  double start = 0;
  double end = 0;

  double length() const { return std::max(0.0, end - start); }
  Interval Within(Interval limits) const {
    return {std::max(start, limits.start), std::min(end, limits.end)};
  }
};

// Converts one thread's times to milliseconds on the plot, with the overhead of logging removed.
// Each tick, timer and deoptimisation record is assumed to have cost `distortion_ms`. A record's
// offset is the cost of all records up to it, and is subtracted from its time.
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
  // Converts any time, using the offset of the first tick at or after it.
  double Of(Micros time) const;

  // From the first record to the last.
  Interval Extent() const;

 private:
  double OffsetAtSample(size_t index) const;

  const Thread& thread_;
  double distortion_ms_;
  std::vector<size_t> costly_events_;  // Element N: how many of the first N events have a cost.
};

}  // namespace tickscope::internal

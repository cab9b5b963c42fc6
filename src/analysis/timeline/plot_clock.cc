#include "analysis/timeline/plot_clock.h"

namespace tickscope::internal {
namespace {

bool IsPlotted(const Event& event) {
  return event.kind != Event::Kind::kClockRead && event.kind != Event::Kind::kRuntimeTimer;
}

}  // namespace

PlotClock::PlotClock(const Thread& thread, double distortion_ms)
    : thread_(thread), distortion_ms_(distortion_ms), costly_events_(1) {
  for (const Event& event : thread.events)
    costly_events_.push_back(costly_events_.back() + (IsPlotted(event) ? 1 : 0));
}

double PlotClock::OffsetAtSample(size_t index) const {
  if (distortion_ms_ == 0) return 0;
  const auto after =
      std::partition_point(thread_.events.begin(), thread_.events.end(),
                           [&](const Event& event) { return event.samples_before <= index; });
  const size_t ticks = std::min(index + 1, thread_.samples.size());
  return distortion_ms_ *
         static_cast<double>(ticks + costly_events_[after - thread_.events.begin()]);
}

double PlotClock::Of(Micros time) const {
  if (distortion_ms_ == 0) return ToMs(time);
  const auto next = std::partition_point(thread_.samples.begin(), thread_.samples.end(),
                                         [&](const Sample& sample) { return sample.time < time; });
  return ToMs(time) - OffsetAtSample(next - thread_.samples.begin());
}

Interval PlotClock::Extent() const {
  Interval extent{ToMs(thread_.start), Of(thread_.end)};
  const auto include = [&](double time) {
    extent = {std::min(extent.start, time), std::max(extent.end, time)};
  };
  for (size_t i = 0; i < thread_.samples.size(); ++i) include(OfSample(i));
  for (size_t i = 0; i < thread_.events.size(); ++i) {
    if (IsPlotted(thread_.events[i])) include(ToMs(thread_.events[i].time) - EventOffset(i));
  }
  return extent;
}

}  // namespace tickscope::internal

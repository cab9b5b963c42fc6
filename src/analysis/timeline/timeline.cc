#include "analysis/timeline/timeline.h"

#include <algorithm>
#include <span>

#include "base/lists.h"

namespace tickscope::internal {
namespace {

// Adds the part of `span` within `range`, joined to the last span if they touch.
void ExtendLane(Lane& lane, Interval span, Interval range) {
  span = span.Within(range);
  if (span.length() == 0) return;
  lane.total_ms += span.length();
  if (!lane.spans.empty() && lane.spans.back().end == span.start) {
    lane.spans.back().end = span.end;
  } else {
    lane.spans.push_back(span);
  }
}

class ThreadPlotter {
 public:
  ThreadPlotter(const View& view, const Table<ViewFunctionId, CodeKind>& kinds,
                const PlotClock& clock, ThreadTimeline& plot)
      : view_(view),
        kinds_(kinds),
        thread_(view.profile->threads[plot.thread]),
        clock_(clock),
        plot_(plot) {}

  void Plot(std::span<const ViewSample> samples) {
    AddTimers();
    AddSamples(samples);
    AddSampledLanes();
    AddDeopts();
    RankBy(plot_.pauses, [](const Pause& pause) { return pause.span.length(); });
  }

 private:
  void AddTimers() {
    TimerSpans replayed = ReplayTimers(*view_.profile, thread_, clock_, clock_.Extent().end);
    SortBy(replayed.timers, [](const TimerSpans::Timer& timer) {
      return std::pair(timer.meaning.is_background, timer.meaning.rank);
    });
    for (const TimerSpans::Timer& timer : replayed.timers) {
      Lane& lane = plot_.lanes.emplace_back(
          Lane{timer.name, timer.meaning.label,
               timer.meaning.is_background ? Lane::Kind::kBackground : Lane::Kind::kWork});
      for (const Interval span : timer.spans) ExtendLane(lane, span, plot_.range);
      times_scavenges_ |= timer.meaning.label == "gc scavenge";
    }
    for (Pause pause : replayed.pauses) {
      pause.span = pause.span.Within(plot_.range);
      if (pause.span.length() > 0) plot_.pauses.push_back(pause);
    }
  }

  // The span that a tick stands for: from the previous tick, or from the end of a gap between them.
  Interval SpanOfSample(size_t index) {
    const Sample& sample = thread_.samples[index];
    Micros start = index > 0 ? thread_.samples[index - 1].time : thread_.start;
    for (; next_gap_ < thread_.gaps.size() && thread_.gaps[next_gap_].end <= sample.time;
         ++next_gap_) {
      start = std::max(start, thread_.gaps[next_gap_].end);
    }
    const bool follows_at_once = index > 0 && start == thread_.samples[index - 1].time;
    return {follows_at_once ? clock_.OfSample(index - 1) : clock_.Of(start),
            clock_.OfSample(index)};
  }

  void AddSamples(std::span<const ViewSample> samples) {
    for (const ViewSample& sample : samples) {
      const Interval span = SpanOfSample(sample.row - thread_.samples.data()).Within(plot_.range);
      if (IsAsleep(sample.state()) || span.length() == 0) continue;
      ExtendLane(states_[Index(sample.state())], span, plot_.range);
      if (IsBusy(sample.state())) AddKinds(sample, span);
    }
  }

  void AddKinds(const ViewSample& sample, Interval span) {
    KindStack tick{span};
    tick.kinds.fill(CodeKind::kNone);
    PathId path = sample.path;
    const size_t depth = sample.donor() != nullptr ? 1 : tick.kinds.size();
    for (size_t i = 0; i < depth && path != PathTree::kRoot; ++i, path = view_.paths.parent(path))
      tick.kinds[i] = kinds_[view_.FunctionIdAt(path)];
    CodeKind& running = tick.kinds.front();
    if (sample.state() == VmState::kExternal &&
        (running == CodeKind::kRuntime || running == CodeKind::kUnknown))
      running = CodeKind::kExternal;
    plot_.kind_ms[Index(running)] += span.length();
    if (!plot_.ticks.empty() && plot_.ticks.back().span.end == span.start &&
        plot_.ticks.back().kinds == tick.kinds) {
      plot_.ticks.back().span.end = span.end;
    } else {
      plot_.ticks.push_back(tick);
    }
  }

  // Adds the lanes that come from ticks and gaps. VM states get lanes only if no timers were
  // logged. GC is the exception: most versions of V8 have no timer for scavenges, so ticks must
  // show them.
  void AddSampledLanes() {
    const bool has_timers = !plot_.lanes.empty();
    if (!times_scavenges_) AddSampledPauses(states_[Index(VmState::kGc)]);
    for (size_t i = 0; i < states_.size(); ++i) {
      const bool is_wanted =
          !has_timers || (static_cast<VmState>(i) == VmState::kGc && !times_scavenges_);
      if (is_wanted) AddSampledLane(std::move(states_[i]), kVmStateNames[i], Lane::Kind::kWork);
    }
    Lane idle;
    Lane blocked;
    Lane unsampled;
    for (const Gap& gap : thread_.gaps) {
      Lane& asleep = gap.kind == Gap::Kind::kBlocked ? blocked : idle;
      ExtendLane(gap.counts_as_idle() ? asleep : unsampled,
                 {clock_.Of(gap.start), clock_.Of(gap.end)}, plot_.range);
    }
    AddSampledLane(std::move(blocked), NameOf(VmState::kAtomicsWait), Lane::Kind::kSilence);
    AddSampledLane(std::move(idle), "idle", Lane::Kind::kSilence);
    AddSampledLane(std::move(unsampled), "unsampled", Lane::Kind::kSilence);
  }

  void AddSampledLane(Lane lane, std::string_view name, Lane::Kind kind) {
    if (!lane.spans.empty())
      plot_.lanes.push_back(
          {name, std::string(name), kind, true, std::move(lane.spans), lane.total_ms});
  }

  // Adds a pause for each run of GC ticks that overlaps no GC pause measured by a timer.
  void AddSampledPauses(const Lane& gc) {
    const size_t timed = plot_.pauses.size();
    size_t next = 0;
    for (const Interval span : gc.spans) {
      while (next < timed &&
             (plot_.pauses[next].span.end <= span.start || plot_.pauses[next].cause != "gc"))
        ++next;
      if (next == timed || plot_.pauses[next].span.start >= span.end)
        plot_.pauses.push_back({span, "gc", true});
    }
  }

  void AddDeopts() {
    size_t next = 0;
    for (size_t i = 0; i < thread_.events.size() && next < thread_.deopts.size(); ++i) {
      if (thread_.events[i].kind != Event::Kind::kDeopt) continue;
      const Deopt& deopt = thread_.deopts[next++];
      const double time = ToMs(deopt.time) - clock_.EventOffset(i);
      if (time >= plot_.range.start && time <= plot_.range.end)
        plot_.deopts.push_back({time, &deopt});
    }
  }

  const View& view_;
  const Table<ViewFunctionId, CodeKind>& kinds_;
  const Thread& thread_;
  const PlotClock& clock_;
  ThreadTimeline& plot_;
  std::array<Lane, kVmStateNames.size()> states_;
  bool times_scavenges_ = false;
  size_t next_gap_ = 0;
};

Interval RangeToPlot(Interval data, TimeRange asked) {
  const bool has_start = asked.start != TimeRange().start;
  const bool has_end = asked.end != TimeRange().end;
  const double start = has_start ? ToMs(asked.start)
                       : has_end ? std::min(data.start, ToMs(asked.end))
                                 : data.start;
  return {start, has_end ? ToMs(asked.end) : std::max(start, data.end)};
}

void ChooseRanges(const View& view, const TimelineOptions& options, Timeline& timeline) {
  timeline.has_common_clock = true;
  for (const ViewThread& selected : view.threads) {
    const Thread& thread = *selected.row;
    if (!thread.has_times) continue;
    const Interval range =
        RangeToPlot(PlotClock(thread, options.distortion_ms).Extent(), options.range);
    timeline.range = timeline.threads.empty()
                         ? range
                         : Interval{std::min(range.start, timeline.range.start),
                                    std::max(range.end, timeline.range.end)};
    timeline.has_common_clock &= thread.has_common_clock;
    timeline.threads.push_back({selected.id, range});
  }
  timeline.has_common_clock &= !timeline.threads.empty();
  if (!timeline.has_common_clock) return;
  for (ThreadTimeline& plot : timeline.threads) plot.range = timeline.range;
}

}  // namespace

Timeline BuildTimeline(const View& view, const TimelineOptions& options) {
  Timeline timeline;
  ChooseRanges(view, options, timeline);
  const Table<ViewFunctionId, CodeKind> kinds = CodeKindsOf(view);
  const std::vector<Stall> stalls = FindStalls(view);
  for (ThreadTimeline& plot : timeline.threads) {
    const PlotClock clock(view.profile->threads[plot.thread], options.distortion_ms);
    const auto thread =
        std::partition_point(view.threads.begin(), view.threads.end(),
                             [&](const ViewThread& other) { return other.id < plot.thread; });
    ThreadPlotter(view, kinds, clock, plot).Plot(thread->samples);
    for (const Stall& stall : stalls) {
      if (stall.thread != plot.thread) continue;
      const Interval span =
          Interval{clock.Of(stall.start), clock.Of(stall.end())}.Within(plot.range);
      if (span.length() > 0) plot.stalls.push_back({span, stall});
    }
  }
  return timeline;
}

}  // namespace tickscope::internal

#include "analysis/timeline/timer_spans.h"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <tuple>

namespace tickscope::internal {
namespace {

constexpr double kLeastStepMs = 0.0005;  // Each event moves the clock on by at least this.
constexpr double kPauseJoinMs = 0.005;   // Pauses that are this close are merged.

class TimerReplay {
 public:
  explicit TimerReplay(const Profile& profile) : profile_(profile) {}

  void Start(StringId name, double time) {
    const auto [at, is_new] = indexes_.emplace(name, result_.timers.size());
    if (is_new) {
      result_.timers.push_back({profile_.strings[name], MeaningOfTimer(profile_.strings[name])});
      open_counts_.push_back(0);
    }
    const TimerMeaning& meaning = result_.timers[at->second].meaning;
    Track& track = TrackOf(at->second);
    Advance(track, time);
    // An unknown timer counts towards the pause of the timer around it, if there is one.
    const bool inherits = !meaning.is_known && meaning.pause.empty() && !track.open.empty();
    track.open.push_back({at->second, inherits ? track.open.back().pause : meaning.pause});
    ++open_counts_[at->second];
  }

  void End(StringId name, double time) {
    const auto at = indexes_.find(name);
    if (at == indexes_.end() || open_counts_[at->second] == 0) return;
    Track& track = TrackOf(at->second);
    Advance(track, time);
    for (bool found = false; !found; track.open.pop_back()) {
      found = track.open.back().timer == at->second;
      --open_counts_[track.open.back().timer];
    }
  }

  TimerSpans Finish(double end_ms) && {
    for (Track& track : tracks_) Advance(track, end_ms);
    return std::move(result_);
  }

 private:
  struct OpenTimer {
    size_t timer;
    std::string_view pause;
  };
  // A stack of running timers. There is one for the thread itself and one for background work.
  struct Track {
    std::vector<OpenTimer> open;
    double now = -std::numeric_limits<double>::infinity();
  };

  Track& TrackOf(size_t timer) {
    return tracks_[result_.timers[timer].meaning.is_background ? 1 : 0];
  }

  // Moves the track's clock to `time`, and charges the time that passed to its innermost timer.
  void Advance(Track& track, double time) {
    const Interval span{track.now, std::max(time, track.now + kLeastStepMs)};
    track.now = span.end;
    if (track.open.empty()) return;
    result_.timers[track.open.back().timer].spans.push_back(span);
    if (!track.open.back().pause.empty()) AddPause(span, track.open.back().pause);
  }

  void AddPause(Interval span, std::string_view cause) {
    if (result_.pauses.empty() || span.start > result_.pauses.back().span.end + kPauseJoinMs) {
      result_.pauses.push_back({span, cause});
      causes_.clear();
    }
    Pause& pause = result_.pauses.back();
    pause.span.end = span.end;
    causes_[cause] += span.length();
    if (causes_[cause] > causes_[pause.cause]) pause.cause = cause;
  }

  const Profile& profile_;
  TimerSpans result_;
  std::map<StringId, size_t> indexes_;
  std::vector<size_t> open_counts_;
  std::array<Track, 2> tracks_;
  std::map<std::string_view, double> causes_;  // The time by cause within the latest pause.
};

// V8 3.15 logs each timer as one record when it ends, so inner timers come before outer ones. This
// sorts such spans, and replays them as starts and ends.
void ReplayWholeSpans(std::vector<std::pair<Interval, StringId>> spans, TimerReplay& replay) {
  std::stable_sort(spans.begin(), spans.end(), [](const auto& a, const auto& b) {
    return std::tie(a.first.start, b.first.end) < std::tie(b.first.start, a.first.end);
  });
  std::multimap<double, StringId> ends;
  const auto end_until = [&](double time) {
    for (; !ends.empty() && ends.begin()->first <= time; ends.erase(ends.begin()))
      replay.End(ends.begin()->second, ends.begin()->first);
  };
  for (const auto& [span, name] : spans) {
    end_until(span.start);
    replay.Start(name, span.start);
    ends.emplace(span.end, name);
  }
  end_until(std::numeric_limits<double>::infinity());
}

}  // namespace

TimerSpans ReplayTimers(const Profile& profile, const Thread& thread, const PlotClock& clock,
                        double end_ms) {
  TimerReplay replay(profile);
  std::vector<std::pair<Interval, StringId>> whole_spans;
  for (size_t i = 0; i < thread.events.size(); ++i) {
    const Event& event = thread.events[i];
    const double time = ToMs(event.time) - clock.EventOffset(i);
    if (event.kind == Event::Kind::kTimerStart) replay.Start(event.name, time);
    if (event.kind == Event::Kind::kTimerEnd) replay.End(event.name, time);
    if (event.kind == Event::Kind::kTimerSpan)
      whole_spans.emplace_back(Interval{time, time + ToMs(event.duration)}, event.name);
  }
  ReplayWholeSpans(std::move(whole_spans), replay);
  return std::move(replay).Finish(end_ms);
}

}  // namespace tickscope::internal

#include "v8_report/report_ticks.h"

#include <algorithm>

namespace tickscope::internal {
namespace {

// Steps through a thread's events alongside its ticks, and tracks what they change: the timed
// range, the accumulated distortion and the current runtime timer.
class EventFollower {
 public:
  EventFollower(const Thread& thread, const ReportOptions& options, Notes& notes)
      : thread_(thread), options_(options) {
    clock_reads_ =
        std::count_if(thread.events.begin(), thread.events.end(),
                      [](const Event& event) { return event.kind == Event::Kind::kClockRead; });
    is_timed_ = (options.timed_range || options.pairwise_timed_range) && clock_reads_ > 0;
    if ((options.timed_range || options.pairwise_timed_range) && !is_timed_) {
      notes.Add("no-clock-reads",
                "the log marks no call of Date.now(), so the timed range is all of it; record with "
                "--log-timer-events",
                {thread.input});
    }
  }

  // Advances to sample `index`, and says whether it lies in the timed range.
  bool AdvanceTo(size_t index) {
    for (; next_ < thread_.events.size() && thread_.events[next_].samples_before <= index;
         ++next_) {
      const Event& event = thread_.events[next_];
      if (event.kind == Event::Kind::kTimerStart || event.kind == Event::Kind::kTimerEnd)
        distortion_ += options_.distortion_micros;
      if (event.kind == Event::Kind::kClockRead) ++clock_reads_passed_;
      if (event.kind == Event::Kind::kRuntimeTimer) runtime_timer_ = event.name;
    }
    const bool between = clock_reads_passed_ > 0 && clock_reads_passed_ < clock_reads_;
    if (is_timed_ && (!between || (options_.pairwise_timed_range && clock_reads_passed_ % 2 == 0)))
      return false;
    distortion_ += options_.distortion_micros;
    return true;
  }

  double distortion() const { return distortion_; }
  StringId runtime_timer() const { return runtime_timer_; }

 private:
  const Thread& thread_;
  const ReportOptions& options_;
  size_t next_ = 0;
  size_t clock_reads_ = 0;
  size_t clock_reads_passed_ = 0;
  bool is_timed_ = false;
  double distortion_ = 0;
  StringId runtime_timer_{};
};

// Returns the Patterns::Verdict bits of every stack, or an empty table if there are no patterns.
// Also fills `ticks.is_hidden`.
Table<StackId, uint8_t> JudgeStacks(const Profile& profile, Patterns& patterns,
                                    ReportTicks& ticks) {
  ticks.is_hidden.Resize(profile.functions.size());
  if (patterns.empty()) return {};
  Table<FunctionId, uint8_t> by_function;
  for (const Function& function : profile.functions) {
    const std::string_view file = profile.strings[function.file];
    const FunctionId id =
        by_function.Add(patterns.Match({.name = profile.strings[function.name],
                                        .file = file,
                                        .kind = function.kind,
                                        .category = CategoryOfFunction(function.kind, file)}));
    ticks.is_hidden[id] = (by_function[id] & Patterns::kHidden) != 0;
  }
  return profile.stacks.Inherit<uint8_t>([&](uint8_t callers, StackId id) {
    return callers | by_function[profile.CodeOf(id).function];
  });
}

}  // namespace

ReportTicks SelectReportTicks(const Profile& profile, const ReportOptions& options, Notes& notes) {
  const Filter& filter = options.filter;
  ReportTicks ticks;
  Patterns patterns(filter);
  const Table<StackId, uint8_t> verdicts = JudgeStacks(profile, patterns, ticks);
  patterns.NoteUnmatched(notes);
  const bool by_timer = options.runtime_timer && filter.states.none();
  for (ThreadId id : SelectThreads(profile, filter)) {
    const Thread& thread = profile.threads[id];
    EventFollower events(thread, options, notes);
    if (ticks.kept.empty()) ticks.kept.reserve(thread.samples.size());
    for (size_t index = 0; index < thread.samples.size(); ++index) {
      if (!events.AdvanceTo(index)) continue;
      const Sample& sample = thread.samples[index];
      const double time = static_cast<double>(sample.time) - events.distortion();
      if (time < static_cast<double>(filter.range.start) ||
          time > static_cast<double>(filter.range.end))
        continue;
      ticks.total += sample.ticks;
      if (sample.state == VmState::kGc) ticks.gc += sample.ticks;
      const bool selected = by_timer
                                ? profile.strings[events.runtime_timer()] == *options.runtime_timer
                                : filter.Selects(sample.state);
      if (selected && (verdicts.empty() || patterns.Keeps(verdicts[sample.stack]))) {
        ticks.kept.push_back(
            {&sample, sample.in_callback ? profile.stacks.parent(sample.stack) : sample.stack,
             time});
      } else {
        ticks.excluded += sample.ticks;
      }
    }
  }
  return ticks;
}

}  // namespace tickscope::internal

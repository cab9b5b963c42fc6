#include "import/perf_script/perf_events.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/lists.h"
#include "base/text/strings.h"
#include "base/text/unicode.h"
#include "import/common/common_clock.h"
#include "model/build/timing.h"

namespace tickscope::internal {
namespace {

// The period of such an event is in nanoseconds.
bool IsClockEvent(std::string_view name) {
  return StartsWithOneOf(name, {"cpu-clock", "task-clock"});
}

// Returns the name without its modifiers and its kind of core, so that "cpu_core/cycles:P/" and
// "cpu_atom/cycles:P/" are one event. A tracepoint keeps its whole name.
std::string_view PlainEventName(std::string_view name) {
  if (name.starts_with("cpu") && Contains(name, "/") && !IsClockEvent(name)) TakeUntil(name, '/');
  name = name.substr(0, name.find('/'));
  const size_t colon = name.rfind(':');
  const bool has_modifiers = colon != std::string_view::npos &&
                             name.find_first_not_of("ukhIGHpPSDWe", colon + 1) == name.npos;
  return has_modifiers ? name.substr(0, colon) : name;
}

// If perf printed no event, it is taken to be the default one, which is a clock or cycles.
bool MeasuresTime(std::string_view name) {
  return name.empty() || IsClockEvent(name) || name == "cycles" || name == "cpu-cycles" ||
         name == "ref-cycles";
}

}  // namespace

void PerfEvents::Add(const PerfHeading& heading, StackId stack, VmState state) {
  // On a whole system, perf samples each idle processor as thread 0.
  if (heading.thread_id == 0 && heading.command == "swapper") {
    origin_.Note("idle-processors", "the samples of idle processors were left out");
    return;
  }
  const std::string_view name = PlainEventName(heading.event);
  auto found = events_.find(name);
  if (found == events_.end()) found = events_.emplace(name, PerfEvent()).first;
  PerfEvent& event = found->second;
  const int64_t id = heading.thread_id.value_or(0);
  const auto [at, is_new] = event.by_id.try_emplace(id, event.threads.size());
  if (is_new) event.threads.push_back({.process_id = heading.process_id, .id = id});
  PerfThread& thread = event.threads[at->second];
  thread.command = heading.command;  // The last one, since a thread starts with its parent's.
  thread.has_times &= heading.time && heading.thread_id;
  thread.samples.push_back({.time = heading.time.value_or(0),
                            .amount = std::max<int64_t>(0, heading.period.value_or(0)),
                            .stack = stack,
                            .state = state,
                            .logged_state = static_cast<uint8_t>(state)});
  ++event.samples;
}

std::string PerfEvents::ChooseEvent() const {
  const auto rank = [](const auto& row) {
    return std::tuple(IsClockEvent(row.first), MeasuresTime(row.first), row.second.samples);
  };
  const auto best =
      std::max_element(events_.begin(), events_.end(),
                       [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  if (events_.size() > 1) {
    origin_.Note(
        "other-events",
        fmt::format("it has {} events, and only {} was read; `perf script --per-event-dump` "
                    "writes a file for each",
                    events_.size(), Printable(best->first)));
  }
  return best->first;
}

// perf does not say what a thread is for. A thread that ran a script is the main one if it has its
// process's id or, where that was not printed, if it is the first of its name.
void PerfEvents::AssignRoles(const PerfEvent& event, std::vector<ThreadBuilder>& threads) const {
  const Profile& profile = builder_.profile();
  const auto has_script = profile.stacks.Inherit<char>([&](char above, StackId stack) -> char {
    return above != 0 || IsScripted(profile.FunctionOf(stack).kind);
  });
  std::set<std::string_view> commands;
  for (const auto& [id, index] : event.by_id) {
    const PerfThread& row = event.threads[index];
    Thread& thread = threads[index].thread();
    const bool runs_scripts =
        AnyOf(thread.samples, [&](const Sample& sample) { return has_script[sample.stack] != 0; });
    thread.role = ThreadRole::kHelper;
    if (!runs_scripts) continue;
    const bool is_main =
        row.process_id ? row.process_id == id
                       : !Contains(row.command, "orker") && commands.insert(row.command).second;
    thread.role = is_main ? ThreadRole::kMain : ThreadRole::kWorker;
  }
}

// perf samples only running threads, so all other time is idle.
Sampling PerfEvents::SamplingOf(const std::string& name,
                                std::vector<ThreadBuilder>& threads) const {
  Sampling sampling{.marks_waits = false};
  const Thread& busiest =
      std::max_element(threads.begin(), threads.end(), [](const auto& a, const auto& b) {
        return a.thread().samples.size() < b.thread().samples.size();
      })->thread();
  const Amount period = busiest.samples[busiest.samples.size() / 2].amount;
  if (IsClockEvent(name) && period > 0) {
    sampling.asked_interval = static_cast<double>(period) / 1000;
  } else if (frequency_ > 0) {
    sampling.asked_interval = 1e6 / static_cast<double>(frequency_.value_or(1));
  }
  if (sampling.asked_interval && IsClockEvent(name)) {
    sampling.is_interval_exact = sampling.keeps_time = true;
  } else if (!sampling.asked_interval && !busiest.has_times) {
    origin_.Note("counts-only",
                 "it has no times for its threads; times assume 1 ms for each sample");
  } else if (!sampling.asked_interval) {
    // A thread with few samples does not show the interval, so all take that of the busiest.
    sampling.asked_interval = ChooseInterval(busiest, sampling, Measure());
    origin_.Note("estimated-interval",
                 "the rate of sampling is estimated from the times; `perf "
                 "script --header` prints the real one");
  }
  return sampling;
}

void PerfEvents::AddThreads() {
  if (events_.empty()) origin_.Refuse("its end", "it holds no sample of a program");
  const std::string name = ChooseEvent();
  PerfEvent& event = events_[name];
  const bool is_time = MeasuresTime(name);
  if (!is_time) builder_.profile().measure = {name, Unit::kCount};
  std::vector<ThreadBuilder> threads;
  for (PerfThread& row : event.threads) {
    Thread& thread = threads.emplace_back(builder_, origin_.name()).thread();
    thread.name = row.id == 0 ? row.command : fmt::format("{} {}", row.command, row.id);
    thread.process_id = row.process_id;
    thread.has_times = is_time && row.has_times;
    thread.gc_callers_are_known = true;
    if (is_time) {
      thread.samples = std::move(row.samples);
      continue;
    }
    for (const Sample& sample : row.samples) {
      const auto count = static_cast<double>(std::max<Amount>(sample.amount, 1));
      if (!threads.back().AddWeighted({.stack = sample.stack, .state = sample.state}, count, count))
        origin_.RefuseExcess("its periods");
    }
  }
  AssignRoles(event, threads);
  const Sampling sampling = is_time ? SamplingOf(name, threads) : Sampling{.asked_interval = 1};
  for (ThreadBuilder& thread : threads) {
    for (Sample& sample : thread.thread().samples) {
      if (is_time) sample.amount = 0;
      if (!thread.thread().has_times) sample.time = 0;
    }
  }
  StartCommonClock(threads, ChooseInterval(Thread(), sampling, Measure()), origin_);
  for (ThreadBuilder& thread : threads) std::move(thread).Finish(sampling);
}

}  // namespace tickscope::internal

#include "import/firefox/firefox_threads.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/lists.h"
#include "base/text/strings.h"
#include "import/common/common_clock.h"
#include "import/common/numbers.h"

namespace tickscope::internal {
namespace {

void DescribeFirefoxThread(Json json, bool runs_scripts, Thread& thread) {
  const std::string_view name = json["name"].Text();
  const std::string_view process = json["processName"].Text();
  const bool is_main = json["isMainThread"].Boolean().value_or(name == "GeckoMain");
  // Every process of Firefox calls its main thread the same.
  thread.name = name == "GeckoMain" && !process.empty() ? process : name;
  thread.role = is_main        ? ThreadRole::kMain
                : runs_scripts ? ThreadRole::kWorker
                               : ThreadRole::kHelper;
  // samply adds ".1" to an id that has been used before.
  std::string_view id = json["pid"].Text();
  thread.process_id = id.empty() ? json["pid"].Integer() : ParseInteger(TakeUntil(id, '.'));
  thread.gc_callers_are_known = true;
}

}  // namespace

FirefoxThreads::FirefoxThreads(Json meta, const Origin& origin)
    : origin_(origin),
      interval_(
          std::clamp<double>(meta["interval"].Number().value_or(1) * 1000, 1, kLongestInterval)),
      marks_waits_(HasIdleCategory(meta["categories"])),
      has_cpu_times_(meta["sampleUnits"]["threadCPUDelta"].String().has_value()) {}

// The first thread decides what the profile measures.
bool FirefoxThreads::AcceptWeightType(std::string_view type, const std::string& place) {
  const Measure measure = type == "bytes" ? Measure{"space", Unit::kBytes} : Measure();
  if (type != "samples" && type != "tracing-ms" && type != "bytes")
    origin_.Refuse(place, "its weightType is not known", "open the file in profiler.firefox.com");
  if (threads_.empty()) builder_.profile().measure = measure;
  if (builder_.profile().measure == measure) return true;
  origin_.Note("other-measure", place + " has another unit, and was left out");
  return false;
}

void FirefoxThreads::Add(Json thread, const std::string& place, const FirefoxStacks& stacks,
                         size_t count, const std::function<FirefoxSample(size_t)>& sample_at) {
  const std::string_view type = thread["samples"]["weightType"].String().value_or("samples");
  std::vector<Weighed> samples;
  bool runs_scripts = false;
  for (size_t i = 0; i < count; ++i) {
    const FirefoxSample row = sample_at(i);
    const std::optional<int64_t> index = row.stack.Integer();
    const std::optional<Micros> time = TimeFrom(row.time_ms, 1000);
    if (!time) {
      origin_.NoteDamage(fmt::format("{}.samples, row {}", place, i), "it has no time",
                         "it was skipped");
      continue;
    }
    // The profiler writes no stack for a sample that it could not take, or that a user removed.
    if (!index) continue;
    const FirefoxStacks::Row& stack = stacks.At(*index);
    runs_scripts |= stack.has_script;
    // A thread that sleeps below a script is in a blocking call, and that is not idle time.
    const bool is_asleep =
        has_cpu_times_ && i > 0 && row.cpu_time.Number() == 0 && !stack.has_script;
    const VmState state = is_asleep ? VmState::kIdle : stack.state;
    samples.push_back({{.time = *time,
                        .stack = stack.stack == StackTree::kRoot ? builder_.MarkerStack("(program)")
                                                                 : stack.stack,
                        .state = state,
                        .logged_state = static_cast<uint8_t>(state)},
                       row.weight.Number().value_or(1)});
  }
  if (samples.empty() || !AcceptWeightType(type, place)) return;
  ThreadBuilder& added = threads_.emplace_back(builder_, origin_.name());
  DescribeFirefoxThread(thread, runs_scripts, added.thread());
  if (marks_waits_) added.thread().engine = "SpiderMonkey";
  added.thread().has_times = builder_.profile().measure.is_time();
  const auto is_one_tick = [](const Weighed& row) {
    return row.weight == 1 || row.sample.state == VmState::kIdle;
  };
  if (type != "samples" || !AllOf(samples, is_one_tick))
    return AddStatedWeights(samples, type, place);
  for (const Weighed& row : samples) added.AddTick(row.sample);
}

void FirefoxThreads::AddStatedWeights(const std::vector<Weighed>& samples, std::string_view type,
                                      const std::string& place) {
  for (auto [sample, weight] : samples) {
    if (weight < 0) {
      origin_.Refuse(place, "it has negative weights, as a comparison of two profiles has",
                     "give those two to `tickscope diff`");
    }
    const bool is_traced = type == "tracing-ms";
    const double amount = weight * (is_traced ? 1000 : type == "bytes" ? 1 : interval_);
    // A traced call has the time at which it started.
    if (is_traced) sample.time += TimeFrom(amount).value_or(0);
    if (type == "bytes") sample = {.stack = sample.stack};
    if (amount >= 0.5 &&
        !threads_.back().AddWeighted(sample, is_traced ? 1 : std::max(1.0, weight), amount))
      origin_.RefuseExcess(place);
  }
}

Profile FirefoxThreads::Finish() && {
  if (threads_.empty()) {
    throw Error(
        "{}: a Firefox profile without samples; see its markers in profiler.firefox.com, or record "
        "again with stack sampling",
        origin_.name());
  }
  if (!marks_waits_ && !has_cpu_times_ && builder_.profile().measure.is_time())
    origin_.Note("unmarked-waits",
                 "the profile marks no waits, so any that it sampled count as busy");
  StartCommonClock(threads_, static_cast<Micros>(interval_), origin_);
  // samply may sample a thread only while it runs, so the times of its samples show no interval.
  const bool is_samply = has_cpu_times_ && !marks_waits_;
  const Sampling sampling{.asked_interval = builder_.profile().measure.is_time() ? interval_ : 1,
                          .is_interval_exact = is_samply,
                          .marks_waits = marks_waits_,
                          .keeps_time = is_samply,
                          .is_idle_between_samples = true};
  for (ThreadBuilder& thread : threads_) std::move(thread).Finish(sampling);
  return std::move(builder_).Finish();
}

}  // namespace tickscope::internal

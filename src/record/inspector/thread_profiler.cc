#include "record/inspector/thread_profiler.h"

#include <algorithm>

#include "base/error.h"
#include "os/clock.h"

namespace tickscope::internal {

ThreadProfiler::ThreadProfiler(InspectorConnection& connection, std::string worker, Micros interval)
    : connection_(connection), worker_(std::move(worker)), asked_to_start_(SteadyClockUs()) {
  connection_.Send("Profiler.enable", "{}", worker_);
  connection_.Send("Profiler.setSamplingInterval", fmt::format(R"({{"interval":{}}})", interval),
                   worker_);
  start_request_ = connection_.Send("Profiler.start", "{}", worker_);
}

// Each part rewrites the whole file, so parts grow with the profile. A worker's are shorter,
// because its last part is lost whenever it ends.
void ThreadProfiler::SchedulePart() {
  const Micros shortest = worker_.empty() ? 1'000'000 : 100'000;
  const Micros now = SteadyClockUs();
  if (worker_.empty() && profile_.is_empty()) {
    next_part_ = now + 10'000;  // The recording of workers waits for this part.
    return;
  }
  next_part_ = now + std::clamp<Micros>((now - seen_to_start_) / 10, shortest, 30'000'000);
}

void ThreadProfiler::AskForPartIfDue() {
  if (awaits_part() || SteadyClockUs() < next_part_) return;
  // When its last profile stops, V8 discards its list of compiled code, and the next start pauses
  // the thread to walk the heap for a new one. A second, brief profile keeps the list alive.
  connection_.Evaluate("console.profile('tickscope')", worker_);
  stop_requests_.insert(connection_.Send("Profiler.stop", "{}", worker_));
  connection_.Send("Profiler.start", "{}", worker_);
  connection_.Evaluate("console.profileEnd('tickscope')", worker_);
}

void ThreadProfiler::AskForLastPart() {
  stop_requests_.insert(connection_.Send("Profiler.stop", "{}", worker_));
}

bool ThreadProfiler::Take(Json reply) {
  const int64_t id = reply["id"].Integer().value_or(0);
  const bool is_part = stop_requests_.erase(id) != 0;
  if (!is_part && id != start_request_) return false;
  if (const auto refusal = reply["error"]["message"].String())
    throw Error("the inspector said \"{:.200}\"", *refusal);
  if (is_part) {
    profile_.Add(reply["result"]["profile"]);
  } else {
    seen_to_start_ = SteadyClockUs();
  }
  SchedulePart();
  return is_part && !profile_.is_empty();
}

// V8 reads the same clock, except in a time namespace, where the clock has another zero.
Micros ThreadProfiler::StartTime() const {
  const Micros start = profile_.start_us();
  return start >= asked_to_start_ && start <= SteadyClockUs() ? start : asked_to_start_;
}

}  // namespace tickscope::internal

#include "import/tally.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/limits.h"

namespace tickscope::internal {

bool Tally::Add(Thread& thread, Sample sample, double ticks, double duration_micros) {
  if (ticks_ + ticks > static_cast<double>(kMaxTicks) ||
      duration_micros_ + duration_micros > static_cast<double>(kMaxMicros))
    return false;
  ticks_ += ticks;
  duration_micros_ += duration_micros;
  sample.logged_state = static_cast<uint8_t>(sample.state);  // Today's V8 numbers them so.
  Micros duration = sample.state == VmState::kIdle ? 0 : std::llround(duration_micros);
  for (uint64_t left = std::llround(ticks); left > 0; left -= sample.ticks) {
    sample.ticks = static_cast<uint32_t>(std::min<uint64_t>(left, UINT32_MAX));
    const double share = sample.ticks / static_cast<double>(left);
    sample.amount = std::llround(static_cast<double>(duration) * share);
    duration -= sample.amount;
    thread.samples.push_back(sample);
  }
  return true;
}

void Tally::RefuseExcess(const Origin& origin, std::string_view place) {
  origin.Refuse(place,
                fmt::format("the weights add up to more than {} ticks or {} seconds, the limits",
                            kMaxTicks, kMaxMicros / 1'000'000),
                "scale them down");
}

void RefuseDeepStack(const Origin& origin, std::string_view place) {
  origin.Refuse(place, fmt::format("a stack is deeper than {} frames, the limit", kMaxStackDepth),
                "remove it, or record with a lower stack depth");
}

void SortSamples(Thread& thread) {
  if (thread.samples.empty()) return;
  std::stable_sort(thread.samples.begin(), thread.samples.end(),
                   [](const Sample& a, const Sample& b) { return a.time < b.time; });
  thread.start = std::min(thread.start, thread.samples.front().time);
  thread.end = std::max(thread.end, thread.samples.back().time);
}

}  // namespace tickscope::internal

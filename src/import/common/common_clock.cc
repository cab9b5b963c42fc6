#include "import/common/common_clock.h"

#include <algorithm>

#include "base/limits.h"

namespace tickscope::internal {

void StartCommonClock(std::span<ThreadBuilder> threads, Micros interval, const Origin& origin) {
  Micros zero = INT64_MAX;
  Micros total = 0;
  for (ThreadBuilder& builder : threads) {
    const Thread& thread = builder.thread();
    if (!thread.has_times) continue;
    const bool knows_start = builder.has_seen_time();
    for (const Sample& sample : thread.samples) {
      builder.SeeTime(sample.time);
      builder.SeeTime(sample.time - (sample.amount > 0 || knows_start ? sample.amount : interval));
    }
    if (!builder.has_seen_time()) continue;
    zero = std::min(zero, thread.start);
    total += thread.end - thread.start;
    if (total > kMaxMicros || thread.end - zero > kMaxMicros) origin.RefuseExcess("its times");
  }
  for (ThreadBuilder& builder : threads) {
    if (builder.thread().has_times && builder.has_seen_time()) builder.JoinCommonClock(zero);
  }
}

}  // namespace tickscope::internal

#pragma once

#include <cstdint>
#include <deque>

#include "model/build/profile_builder.h"

namespace tickscope::internal {

// The tasks that one thread of a browser ran. They say exactly when its event loop turned, which
// samples only suggest. A trace can have millions, so each takes few bytes.
class TaskList {
 public:
  // A task that was still running when the trace ended has no duration.
  void Add(Micros start, std::optional<Micros> duration);
  bool empty() const { return tasks_.empty(); }

  // Makes idle the ticks in V8's "(program)" that lie in no task. Call it before AddTimers(), and
  // while the ticks have the times of the trace.
  void MarkWaits(const Profile& profile, Thread& thread);

  // Adds a timer for each task that holds a tick of the finished thread. `zero` is the time of the
  // trace at which the thread's clock is 0.
  void AddTimers(Micros zero, ProfileBuilder& builder, Thread& thread) const;

 private:
  static constexpr uint32_t kEndless = UINT32_MAX;

  // The start is in two halves, so that there is no padding.
  struct Task {
    int32_t start_high = 0;
    uint32_t start_low = 0;
    uint32_t duration = 0;

    Micros start() const { return Micros{start_high} * (Micros{1} << 32) + start_low; }
    Micros end() const { return duration == kEndless ? INT64_MAX / 2 : start() + duration; }
  };

  void KeepOutermost();
  const Task* TaskAt(Micros time) const;

  std::deque<Task> tasks_;
};

}  // namespace tickscope::internal

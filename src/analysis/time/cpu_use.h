#pragma once

#include <optional>
#include <vector>

#include "view/view.h"

namespace tickscope::internal {

// A pool counts as saturated once it has been full for this long.
inline constexpr Micros kSaturatedPoolTime = 200'000;

// Processor time, user and system. The other members are parts of `total`.
struct CpuUse {
  Micros total = 0;
  std::optional<Micros> pool;  // libuv's thread pool; nothing for runtimes that have none.
  Micros helpers = 0;          // Other threads that run no JavaScript.
  Micros sampler = 0;          // The threads that take and write ticks.
  Micros others = 0;           // Programs that are not recorded, such as shells.

  bool is_pool_sampled = false;
  Micros pool_full = 0;  // The wall time in which every thread of a pool was working.
  int64_t pool_threads = 0;

  // Whether work had to queue for the pool for long enough that the user must hear of it.
  bool is_pool_saturated() const { return pool_full >= kSaturatedPoolTime; }

  // Whether the pool did so much of the work that the user must hear of it.
  bool is_mostly_pool() const { return pool >= 50'000 && 5 * *pool >= 2 * (total - sampler); }
};

// A stretch of time in which all `threads` of a pool were working.
struct FullPool {
  TimeRange time;
  int64_t threads = 0;
};
std::vector<FullPool> FindFullPool(const std::vector<CpuReading>& readings);

// Returns the CPU time, within the view's range, of the whole processes that its threads belong to.
// A view of a whole run also counts the run's other programs, such as shells. Returns nothing
// unless CPU time was recorded for every one of those processes.
std::optional<CpuUse> MeasureCpuUse(const View& view);

}  // namespace tickscope::internal

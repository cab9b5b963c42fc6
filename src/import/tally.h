#pragma once

#include <cstdint>

#include "import/origin.h"
#include "model/build/timing.h"

namespace tickscope::internal {

// Adds the samples of one file to its threads, and keeps their sums within base/limits.h.
class Tally {
 public:
  // `sample` gives the time, stack and state. Returns false, and adds nothing, past a limit. The
  // weights are doubles so that a caller's arithmetic cannot overflow before the check.
  [[nodiscard]] bool Add(Thread& thread, Sample sample, double ticks, double duration_micros);

  [[noreturn]] static void RefuseExcess(const Origin& origin, std::string_view place);

 private:
  double ticks_ = 0;
  double duration_micros_ = 0;
};

[[noreturn]] void RefuseDeepStack(const Origin& origin, std::string_view place);

// Orders samples by time, and widens the thread's span to hold them.
void SortSamples(Thread& thread);

}  // namespace tickscope::internal

#pragma once

#include "model/ids.h"

namespace tickscope::internal {

// Calls for an action at most once in a period.
class Schedule {
 public:
  bool IsDue(Micros now, Micros period) {
    if (now < next_) return false;
    next_ = now + period;
    return true;
  }

 private:
  Micros next_ = 0;
};

}  // namespace tickscope::internal

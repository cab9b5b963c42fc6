#pragma once

#include <cstdint>

#include "model/ids.h"

// What `run --heap` and `attach --heap` have in common.

namespace tickscope::internal {

// The mean number of bytes between two of V8's heap samples.
inline constexpr int64_t kHeapSampleInterval = 256 << 10;

// V8 keeps every sample in the process's memory. So sampling ends once the process has used this
// much more processor time, which limits how much it can have allocated.
inline constexpr Micros kMostHeapSamplingCpu = 300'000'000;

}  // namespace tickscope::internal

#pragma once

#include <cstdint>
#include <string>

namespace tickscope::internal {

// A log in which code is created, moved and overwritten in a crowded heap, and what its ticks mean
// by the plainest possible reading: a list of live code, searched afresh for every address.
struct RandomLog {
  std::string text;
  std::string sample_lines;  // In the form of SampleLines().
};

enum class RandomLogEra { k2010, kCurrent };

RandomLog MakeRandomLog(uint32_t seed, RandomLogEra era);

}  // namespace tickscope::internal

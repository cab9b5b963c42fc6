#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace tickscope::internal {

// Works out sizes for formats that give none: a symbol is taken to end where the next one starts.
class Boundaries {
 public:
  explicit Boundaries(std::vector<uint64_t> starts) : starts_(std::move(starts)) {
    std::sort(starts_.begin(), starts_.end());
  }

  // The distance from `start` to the next boundary or to `limit`, whichever comes first.
  uint64_t SizeAt(uint64_t start, uint64_t limit) const {
    const auto next = std::upper_bound(starts_.begin(), starts_.end(), start);
    const uint64_t end = next == starts_.end() ? limit : std::min(*next, limit);
    return end > start ? end - start : 0;
  }

 private:
  std::vector<uint64_t> starts_;
};

}  // namespace tickscope::internal

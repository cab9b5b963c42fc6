#include "present/pictures/palette.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tickscope::internal {

std::string HexOf(Color color) { return fmt::format("#{:06x}", static_cast<uint32_t>(color)); }

Color Blend(Color from, Color to, double amount) {
  uint32_t blended = 0;
  for (const int shift : {16, 8, 0}) {
    const auto channel = [&](Color color) {
      return static_cast<double>(static_cast<uint32_t>(color) >> shift & 0xff);
    };
    blended |= static_cast<uint32_t>(
                   std::lround(std::lerp(channel(from), channel(to), std::clamp(amount, 0.0, 1.0))))
               << shift;
  }
  return Color{blended};
}

}  // namespace tickscope::internal

#include "import/origin.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/limits.h"

namespace tickscope::internal {

void Origin::Refuse(std::string_view place, std::string_view problem,
                    std::string_view remedy) const {
  throw Error("{}: {}: {}; {}", name_, place, problem, remedy);
}

void Origin::RefuseExcess(std::string_view place) const {
  Refuse(place,
         fmt::format("the weights add up to more than {} ticks or {} seconds, the limits",
                     kMaxTicks, kMaxMicros / 1'000'000),
         "scale them down");
}

void Origin::RefuseDeepStack(std::string_view place) const {
  Refuse(place, fmt::format("a stack is deeper than {} frames, the limit", kMaxStackDepth),
         "remove it, or record with a lower stack depth");
}

void Origin::NoteDamage(std::string_view place, std::string_view problem,
                        std::string_view outcome) const {
  if (options_.strict) Refuse(place, problem, "leave out --strict to read the rest");
  Note("damaged-entry", fmt::format("{}: {}; {}", place, problem, outcome));
}

}  // namespace tickscope::internal

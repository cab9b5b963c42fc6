#include "import/origin.h"

#include <fmt/core.h>

#include "base/error.h"

namespace tickscope::internal {

void Origin::Refuse(std::string_view place, std::string_view problem,
                    std::string_view remedy) const {
  throw Error(fmt::format("{}: {}: {}; {}", name_, place, problem, remedy));
}

void Origin::NoteDamage(std::string_view place, std::string_view problem,
                        std::string_view outcome) const {
  if (strict_) Refuse(place, problem, "leave out --strict to read the rest");
  Note("damaged-entry", fmt::format("{}: {}; {}", place, problem, outcome));
}

}  // namespace tickscope::internal

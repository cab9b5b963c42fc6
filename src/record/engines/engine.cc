#include "record/engines/engine.h"

#include "base/text/strings.h"

namespace tickscope::internal {

std::vector<Engine> AllEngines() {
  return {
      // clang-format off
      NodeEngine(),
      {"nodejs", NodeEngine().prepare},
      DenoEngine(),
      BunEngine(),
      JscEngine(),
      DuktapeEngine(),
      // clang-format on
  };
}

std::optional<Engine> EngineOf(std::string_view program) {
  for (const Engine& engine : AllEngines()) {
    std::string_view name = BaseName(program);
    if (ConsumePrefix(name, engine.name) &&
        name.find_first_not_of("0123456789.-_v") == std::string_view::npos) {
      return engine;
    }
  }
  return std::nullopt;
}

}  // namespace tickscope::internal

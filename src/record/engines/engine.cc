#include "record/engines/engine.h"

#include "base/text/strings.h"

namespace tickscope::internal {

std::optional<Engine> EngineOf(std::string_view program) {
  for (const Engine& engine : kEngines) {
    std::string_view name = BaseName(program);
    if (name.ends_with(".exe")) name.remove_suffix(4);
    if (ConsumePrefix(name, engine.name) &&
        name.find_first_not_of("0123456789.-_v") == std::string_view::npos) {
      return engine;
    }
  }
  return std::nullopt;
}

}  // namespace tickscope::internal

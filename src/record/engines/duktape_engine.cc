#include <fmt/core.h>

#include "os/clock.h"
#include "os/process/proc_files.h"
#include "record/engines/engine.h"

namespace tickscope::internal {

// The recording options go just before the script, so that they override any that the user gave to
// tickscope-duk.
RecordedProcess PrepareDuktape(const RecordOptions& options, const ToolFolder& tools,
                               Launch& launch) {
  const std::vector<std::string>& words = launch.arguments;
  size_t script = 1;
  while (script < words.size() && words[script].starts_with('-'))
    script +=
        words[script] == "-o" || words[script] == "--output" || words[script] == "--hertz" ? 2 : 1;
  if (script >= words.size()) return {};
  launch.before_exec = [options, tools, script](Launch& last) {
    last.arguments.insert(
        last.arguments.begin() + script,
        {"--hertz", std::to_string(1'000'000 / options.interval_us), "--output",
         fmt::format("{}/{}.log", tools.logs(), RecordedStem({OwnProcessId(), WallClockMs()}))});
  };
  return {.script = words[script]};
}

}  // namespace tickscope::internal

#include <fmt/core.h>

#include <algorithm>

#include "model/recording.h"
#include "record/engines/engine.h"
#include "record/engines/jsc_options.h"
#include "record/engines/preloads.h"

namespace tickscope::internal {

// Bun is given preload/bun.cjs. The flag for that goes after the subcommand, if there is one.
RecordedProcess PrepareBun(const RecordOptions& options, const ToolFolder& tools, Launch& launch) {
  const std::string first = FirstNonFlag(launch.arguments, 1);
  const bool has_command = first == "run" || first == "test";
  const size_t flags_at = has_command
                              ? std::find(launch.arguments.begin(), launch.arguments.end(), first) -
                                    launch.arguments.begin() + 1
                              : 1;
  const std::string script =
      first == "test" ? "[test runner]" : FirstNonFlag(launch.arguments, flags_at);
  // A word that does not look like a file names one of Bun's tools, or a script in package.json.
  if (script.find_first_of("./[") == std::string::npos)
    return {.script = script, .is_launcher = true};

  const std::string is_test = first == "test" ? "true" : "false";
  const std::string preload =
      fmt::format("{}{}bun-{}.cjs", tools.path(), kRecorderScriptFolder, is_test);
  WriteToolFile(preload, ScriptCalledWith("bun.cjs", is_test));
  launch.arguments.insert(launch.arguments.begin() + flags_at, "--preload=" + preload);
  launch.before_exec = [options, tools](Launch& last) {
    std::string traces = StartJscOutputs("BUN_JSC_", options, tools, last);
    last.environment.emplace_back("TICKSCOPE_TRACES", std::move(traces));
  };
  return {.script = script};
}

}  // namespace tickscope::internal

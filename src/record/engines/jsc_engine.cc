#include <algorithm>

#include "base/text/json_writer.h"
#include "record/engines/command_lines/leading_options.h"
#include "record/engines/engine.h"
#include "record/engines/jsc_options.h"
#include "record/engines/preloads.h"

namespace tickscope::internal {

// The jsc shell runs its arguments in order, so our scripts go before and after the program's.
RecordedProcess PrepareJsc(const RecordOptions& options, const ToolFolder& tools, Launch& launch) {
  const LeadingOptions line =
      ReadLeadingOptions(launch.arguments, 1, [](std::string_view option, size_t) {
        return IsOneOf(option, " -e -p ");  // The second names a file for the bytecode profile.
      });
  const std::string script = line.Find(" -e ") ? "[eval]" : line.operand;
  // Without a script, jsc shows a prompt. Giving it our code to run would keep it from doing so.
  if (script.empty()) return {};
  launch.before_exec = [options, tools](Launch& last) {
    StringSink path;
    WriteJsonString(StartJscOutputs("JSC_", options, tools, last), path);
    std::vector<std::string>& words = last.arguments;
    words.insert(std::find(words.begin(), words.end(), "--"), {"-e", CodeOnly("jsc_epilogue.js")});
    words.insert(words.begin() + 1, {"-e", ScriptCalledWith("jsc_prologue.js", path.text())});
  };
  return {.script = script};
}

}  // namespace tickscope::internal

#include <fmt/format.h>

#include "base/error.h"
#include "base/text/strings.h"
#include "os/files/real_files.h"
#include "record/engines/ask_engine.h"
#include "record/engines/command_lines/deno_command_line.h"
#include "record/engines/engine.h"
#include "record/engines/v8_flags.h"

namespace tickscope::internal {

// The flags go into DENO_V8_FLAGS. Unlike an argument, that works with every subcommand, and
// reaches children that are started through Deno.execPath().
RecordedProcess PrepareDeno(const RecordOptions& options, const ToolFolder& tools, Launch& launch) {
  // Deno splits its flags at commas. Only the WebAssembly build passes on the folder's real path.
  if (Contains(tools.logs(), ","))
    throw Error("{}: Deno cannot record into a path with a comma; name another with -o",
                tools.logs());
  const std::string inherited = RealFiles().Variable("DENO_V8_FLAGS").value_or("");
  std::vector<std::string> own_flags;
  const auto add_own = [&](std::string_view list) {
    for (std::string_view flag : Split(list, ',')) own_flags.emplace_back(flag);
  };
  add_own(inherited);
  for (size_t i = 1; i < launch.arguments.size(); ++i) {
    std::string_view word = launch.arguments[i];
    if (ConsumePrefix(word, "--v8-flags=")) add_own(word);
  }
  const std::string listing = V8FlagListing(launch.program, "--v8-flags=--help", tools);
  const std::vector<std::string> flags = V8RecordingFlags(listing, options, own_flags, tools);
  if (!Contains(inherited, tools.logs())) {
    const std::string list = fmt::format("{}", fmt::join(flags, ","));
    launch.environment.emplace_back("DENO_V8_FLAGS",
                                    inherited.empty() ? list : list + "," + inherited);
  }
  // With `deno COMMAND --help`, a Deno that lacks the subcommand would run a file of that name.
  const auto ask_help = [&](std::string_view command) {
    return AskEngine(launch.program, fmt::format("help {}", command), tools);
  };
  RecordedProcess process{.script = ScriptOfDeno(launch.arguments, ask_help)};
  DescribeV8Flags(listing, flags, own_flags, process);
  return process;
}

}  // namespace tickscope::internal

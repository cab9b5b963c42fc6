#include <fmt/core.h>

#include "base/text/json_writer.h"
#include "os/files/real_files.h"
#include "record/engines/ask_engine.h"
#include "record/engines/command_lines/bun_command_line.h"
#include "record/engines/engine.h"
#include "record/engines/jsc_options.h"
#include "record/engines/preloads.h"

namespace tickscope::internal {
namespace {

// Writes preload/bun.cjs with its settings, and what it requires. Returns the flag that loads it.
std::string WriteBunPreload(const std::string& bun, bool is_test, const ToolFolder& tools) {
  const std::string folder = PreloadFolder(bun, tools);
  const std::string preload = fmt::format("{}bun-{}.cjs", folder, is_test ? "test" : "script");
  std::string flag = "--preload=" + preload;
  StringSink settings;
  JsonWriter json(settings);
  json.BeginObject();
  PrepareForChildren(bun, "bun", {flag}, tools, json);
  json.Field("isTest", is_test).EndObject();
  WriteToolFile(folder + "traces_file.cjs", CodeOnly("traces_file.cjs"));
  WriteToolFile(preload, ScriptCalledWith("bun.cjs", settings.text()));
  return flag;
}

}  // namespace

RecordedProcess PrepareBun(const RecordOptions& options, const ToolFolder& tools, Launch& launch) {
  using enum BunCommandLine::Job;
  const std::string bun = AbsolutePath(launch.program);
  const BunCommandLine line = ReadBunCommandLine(
      launch.arguments, EngineHelp(AskEngine(bun, "--help", tools)), RealFiles());
  if (line.job == kOther) return {.script = line.target, .is_launcher = true};

  // The flag goes first, even before a subcommand, since only there can it never be taken for an
  // option's value or for an argument of the script.
  launch.arguments.insert(launch.arguments.begin() + 1,
                          WriteBunPreload(bun, line.job == kTests, tools));
  launch.before_exec = [options, tools](Launch& last) {
    std::string traces = StartJscOutputs("BUN_JSC_", options, tools, last);
    last.environment.emplace_back("TICKSCOPE_TRACES", std::move(traces));
  };
  return {.script = line.target};
}

}  // namespace tickscope::internal

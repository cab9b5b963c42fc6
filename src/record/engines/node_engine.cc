#include <fmt/format.h>

#include "base/text/json_writer.h"
#include "base/text/strings.h"
#include "model/recording.h"
#include "os/files/real_files.h"
#include "record/engines/ask_engine.h"
#include "record/engines/command_lines/node_command_line.h"
#include "record/engines/engine.h"
#include "record/engines/preloads.h"
#include "record/engines/v8_flags.h"
#include "record/heap_sampling.h"

namespace tickscope::internal {
namespace {

// Writes the preload's files, and adds to `flags` the `--require` of preload/start.cjs. That script
// holds the settings, so each set of flags gets a copy with a name of its own.
void AddPreload(const ToolFolder& tools, const std::string& node, const RecordOptions& options,
                bool watches_loop, std::vector<std::string>& flags) {
  const std::string folder = PreloadFolder(node, tools);
  const size_t variant =
      std::hash<std::string>()(fmt::format("{} {}", fmt::join(flags, " "), watches_loop));
  flags.insert(flags.end(), {"--require", fmt::format("{}start-{:x}.cjs", folder, variant)});
  StringSink settings;
  JsonWriter json(settings);
  json.BeginObject();
  PrepareForChildren(node, "node", flags, tools, json);
  json.Field("logs", tools.logs()).Field("watchesLoop", watches_loop);
  json.Field("shims", tools.shims()).Field("followsRequests", options.requests);
  if (options.heap) {
    json.Key("heap").BeginObject().Field("interval", kHeapSampleInterval);
    json.Field("mostCpuUs", kMostHeapSamplingCpu).EndObject();
  }
  json.EndObject();
  const auto write = [&](std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names)
      WriteToolFile(folder + std::string(name), CodeOnly(name));
  };
  write({"preload.cjs", "loop_file.cjs", "loop_watch.cjs", "worker_guard.cjs"});
  if (!IdAfterExecute()) write({"windows_children.cjs"});
  if (options.heap || options.requests) write({"before_end.cjs"});
  if (options.heap) write({"heap_sampler.cjs", "live_samples.cjs"});
  if (options.requests) write({"requests.cjs", "route_names.cjs", "wait_trace.cjs"});
  WriteToolFile(flags.back(), ScriptCalledWith("start.cjs", settings.text()));
}

// Adds to `flags` the `--require` of preload/listings.cjs, if this V8 can list bytecode.
void AddListingPreload(std::string_view listing, const ToolFolder& tools,
                       std::vector<std::string>& flags) {
  if (!ListsV8Flag(listing, "--log-code-disassemble")) return;
  flags.insert(flags.end(),
               {"--require", fmt::format("{}{}listings.cjs", tools.path(), kRecorderScriptFolder)});
  WriteToolFile(flags.back(), CodeOnly("listings.cjs"));
}

// Maglev keeps source positions from V8 14, and in Node 24 from 24.20. Before that its code has no
// lines, an inlined function cannot be told from its caller, and no flag changes that.
bool HasMaglevWithoutPositions(const std::string& node, std::string_view listing,
                               const ToolFolder& tools) {
  if (!UsesMaglev(listing) || IsFromV8Fourteen(listing)) return false;
  const std::string answer = AskEngine(node, "--version", tools);
  std::string_view version = answer;
  return !ConsumePrefix(version, "v24.") || ParseInteger(TakeUntil(version, '.')) < 20;
}

}  // namespace

RecordedProcess PrepareNode(const RecordOptions& options, const ToolFolder& tools, Launch& launch) {
  const std::string node = AbsolutePath(launch.program);
  const NodeCommandLine line =
      ReadNodeCommandLine(launch.arguments, RealFiles().Variable("NODE_OPTIONS").value_or(""),
                          [&] { return AskEngine(node, "--help", tools); });
  const std::string_view manager = PackageManagerOf(line.script);
  const std::string listing = V8FlagListing(node, "--v8-options", tools);
  std::vector<std::string> flags = V8RecordingFlags(listing, options, line.flags, tools);
  const bool turns_maglev_off = manager.empty() && !options.all_lines &&
                                !line.HasOneOf(" --maglev --no-maglev ") &&
                                HasMaglevWithoutPositions(node, listing, tools);
  if (turns_maglev_off) flags.emplace_back("--no-maglev");
  // Skip the preload for npm and npx: it changes process.execPath, from which they find the global
  // folder. Also skip it under permission or policy flags, which reject it, and in snapshot or
  // single-executable builds, which would embed it.
  if (manager != "npm" && manager != "npx" &&
      !line.HasOneOf(" --permission --experimental-permission --experimental-policy "
                     "--build-snapshot --experimental-sea-config ")) {
    if (options.bytecode) AddListingPreload(listing, tools, flags);
    // Under --trace-sync-io, Node would print a warning each time the loop's turns are written.
    AddPreload(tools, node, options, !line.HasOneOf(" --trace-sync-io "), flags);
  }
  launch.arguments.insert(launch.arguments.begin() + 1, flags.begin(), flags.end());
  RecordedProcess process{.script = line.script,
                          .is_launcher = !manager.empty(),
                          .has_maglev_turned_off = turns_maglev_off};
  DescribeV8Flags(listing, flags, line.flags, process);
  return process;
}

}  // namespace tickscope::internal

// JavaScriptCore's two hosts. Its profiler is started and read by script, and writes nothing
// itself.

#include <algorithm>

#include "base/text/json_writer.h"
#include "base/text/strings.h"
#include "model/recording.h"
#include "os/clock.h"
#include "os/process/proc_files.h"
#include "record/engines/engine.h"
#include "record/engines/listing_filter.h"

namespace tickscope::internal {
namespace {

// The reader of traces knows these scripts' own work by the name tickscopeSave.
//
// jsc has no exit hook. It ends after its last file and timer, or at quit(); so each of those saves
// all that has been gathered.
constexpr std::string_view kJscPrologue = R"js((function (path) {
  const { quit, setTimeout, writeFile, samplingProfilerStackTraces } = globalThis;
  const { stringify } = JSON;
  const sources = new Map();
  let traces = [], timers = 0;
  function tickscopeSave() {
    const taken = samplingProfilerStackTraces();
    traces = traces.concat(taken.traces);
    for (const source of taken.sources ?? []) sources.set(source.sourceID, source);
    writeFile(path, stringify({ interval: taken.interval, traces, sources: [...sources.values()] }));
    samplingProfilerStackTraces();  // Drops the samples of saving.
  }
  function tickscopeSaveAfter(delay) {
    timers++;
    setTimeout(() => --timers || tickscopeSave(), delay);
  }
  globalThis.quit = (...words) => (tickscopeSave(), quit(...words));
  globalThis.setTimeout = (callback, delay = 0) => {
    const timer = setTimeout(callback, delay);
    tickscopeSaveAfter(+delay + 1);  // Set second, so that it is due later however slow this is.
    return timer;
  };
  globalThis[Symbol.for('tickscope')] = () => (tickscopeSave(), tickscopeSaveAfter(0));
  startSamplingProfiler();
})js";
constexpr std::string_view kJscEpilogue = "globalThis[Symbol.for('tickscope')]()";

// The file is whole after each save, so a server that is killed loses only its last second.
constexpr std::string_view kBunPreload = R"js(
const path = process.env.TICKSCOPE_TRACES;
for (const name of Object.keys(process.env)) {
  if (/^(TICKSCOPE_TRACES|BUN_JSC_dumpGeneratedBytecodes)$/.test(name)) delete process.env[name];
}
if (path && Bun.isMainThread) {
  const { startSamplingProfiler, samplingProfilerStackTraces } = require('bun:jsc');
  const { openSync, writeSync } = require('node:fs');
  const file = openSync(path, 'w');
  const sources = new Map();
  let end = writeSync(file, '{"traces":['), separator = '';
  const tickscopeSave = () => {
    const taken = samplingProfilerStackTraces();
    for (const source of taken.sources ?? []) sources.set(source.sourceID, source);
    const traces = taken.traces.length ? separator + JSON.stringify(taken.traces).slice(1, -1) : '';
    const rest = JSON.stringify({ interval: taken.interval, sources: [...sources.values()] });
    writeSync(file, `${traces}],${rest.slice(1)}`, end);
    end += Buffer.byteLength(traces);
    if (traces) separator = ',';
    samplingProfilerStackTraces();  // Drops the samples of saving.
  };
  startSamplingProfiler();
  tickscopeSave();
  setInterval(tickscopeSave, 1000).unref();
  process.on('exit', tickscopeSave);
  if (isTest) require('bun:test').afterAll(tickscopeSave);
}
)js";

// Without the origin map, samples in compiled code land on the wrong instruction and function;
// without the extra data, inlined frames are not marked.
void SetJscOptions(std::string_view prefix, const RecordOptions& options, Launch& launch) {
  const auto set = [&](std::string_view name, std::string value) {
    launch.environment.emplace_back(fmt::format("{}{}", prefix, name), std::move(value));
  };
  set("alwaysGeneratePCToCodeOriginMap", "1");
  set("collectExtraSamplingProfilerData", "1");
  set("sampleInterval", std::to_string(options.interval_us));
}

// Returns the path for the traces. Runs in the process that is about to become the engine.
std::string StartJscOutputs(std::string_view prefix, const RecordOptions& options,
                            const ToolFolder& tools, Launch& launch) {
  const std::string name = RecordedStem({OwnProcessId(), WallClockMs()});
  SetJscOptions(prefix, options, launch);
  if (options.bytecode && DivertJscListings(fmt::format("{}/bytecode-{}.txt", tools.logs(), name)))
    launch.environment.emplace_back(fmt::format("{}dumpGeneratedBytecodes", prefix), "1");
  return fmt::format("{}/{}.json", tools.logs(), name);
}

std::string FirstNonFlag(const std::vector<std::string>& words, size_t start) {
  for (size_t i = start; i < words.size(); ++i) {
    if (words[i] == "-e" || words[i] == "--eval") return "[eval]";
    if (!words[i].starts_with('-')) return words[i];
  }
  return "";
}

RecordedProcess PrepareJsc(const RecordOptions& options, const ToolFolder& tools, Launch& launch) {
  const std::string script = FirstNonFlag(launch.arguments, 1);
  if (script.empty()) return {};  // More code to run would keep its prompt from starting.
  launch.before_exec = [options, tools](Launch& last) {
    StringSink prologue;
    prologue.Print("{})(", kJscPrologue);
    WriteJsonString(StartJscOutputs("JSC_", options, tools, last), prologue);
    prologue.Write(')');
    std::vector<std::string>& words = last.arguments;
    words.insert(std::find(words.begin(), words.end(), "--"), {"-e", std::string(kJscEpilogue)});
    words.insert(words.begin() + 1, {"-e", prologue.text()});
  };
  return {.script = script};
}

RecordedProcess PrepareBun(const RecordOptions& options, const ToolFolder& tools, Launch& launch) {
  const std::string first = FirstNonFlag(launch.arguments, 1);
  const bool has_command = first == "run" || first == "test";
  const size_t flags_at = has_command
                              ? std::find(launch.arguments.begin(), launch.arguments.end(), first) -
                                    launch.arguments.begin() + 1
                              : 1;
  const std::string script =
      first == "test" ? "[test runner]" : FirstNonFlag(launch.arguments, flags_at);
  // Any other word is one of Bun's tools, or a script of package.json.
  if (script.find_first_of("./[") == std::string::npos)
    return {.script = script, .is_launcher = true};

  const std::string preload =
      fmt::format("{}{}bun-{}.cjs", tools.path(), kRecorderScriptFolder, first == "test");
  WriteToolFile(preload, fmt::format("const isTest = {};{}", first == "test", kBunPreload));
  launch.arguments.insert(launch.arguments.begin() + flags_at, "--preload=" + preload);
  launch.before_exec = [options, tools](Launch& last) {
    std::string traces = StartJscOutputs("BUN_JSC_", options, tools, last);
    last.environment.emplace_back("TICKSCOPE_TRACES", std::move(traces));
  };
  return {.script = script};
}

}  // namespace

Engine JscEngine() { return {"jsc", PrepareJsc}; }
Engine BunEngine() { return {"bun", PrepareBun}; }

}  // namespace tickscope::internal

#include "import/safari/safari_import.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/limits.h"
#include "import/common/common_clock.h"
#include "import/common/numbers.h"

namespace tickscope::internal {
namespace {

FrameId SafariFrame(Json json, ProfileBuilder& builder) {
  std::string_view name = json["name"].Text();
  std::string_view url = json["url"].Text();
  const uint32_t line = PositionFrom(json["line"]);
  // JavaScriptCore's names for the top level of a script, which V8's profiles leave without one.
  if (name.empty() || name == "(program)" || name == "(module)") name = kAnonymousName;
  FunctionKind kind = FunctionKind::kJs;
  if (url.empty() && line == 0) {
    kind = name.starts_with("(unknown") ? FunctionKind::kUnknown : FunctionKind::kNative;
    if (Contains(name, "wasm-function[")) kind = FunctionKind::kWasm;
  }
  const Json running = json["expressionLocation"];
  return builder.InternFrame(
      {.code =
           builder.InternCode(kind, name, url, line, line == 0 ? 0 : PositionFrom(json["column"])),
       .line = PositionFrom(running["line"]),
       .column = PositionFrom(running["column"])});
}

// Web Inspector shares the time of each call into JavaScript among its samples, and gives each
// sample's share in seconds. No sample is taken while no script runs.
void AddSafariSamples(Json traces, Json durations, ProfileBuilder& builder, ThreadBuilder& thread,
                      const Origin& origin) {
  for (size_t i = 0; i < traces.size(); ++i) {
    const auto place = [&] { return fmt::format("stack trace {}", i); };
    const Json frames = traces[i]["stackFrames"];
    const auto time = TimeFrom(traces[i]["timestamp"].Number(), 1e6);
    const auto duration = TimeFrom(durations[i].Number(), 1e6);
    if (!time || !duration || *duration < 0 || !frames.is_array()) {
      origin.NoteDamage(place(), "it has no time, no duration or no frames", "it was skipped");
      continue;
    }
    if (frames.size() > kMaxStackDepth) origin.RefuseDeepStack(place());
    StackId stack = frames.size() == 0 ? builder.UnknownStack() : StackTree::kRoot;
    for (size_t depth = frames.size(); depth-- > 0;)
      stack = builder.profile().stacks.Intern(stack, SafariFrame(frames[depth], builder));
    if (!thread.AddWeighted({.time = *time, .stack = stack}, 1,
                            static_cast<double>(std::max<Micros>(*duration, 1))))
      origin.RefuseExcess(place());
  }
}

}  // namespace

bool IsSafariRecording(Json root) {
  const Json recording = root["recording"];
  return recording["sampleStackTraces"].is_array() ||
         (recording["samples"].is_array() && recording["records"].is_array());
}

Profile ImportSafariRecording(Json root, const Origin& origin) {
  const Json recording = root["recording"];
  ProfileBuilder builder;
  std::vector<ThreadBuilder> threads;
  const auto add_thread = [&](Json target, Json traces, Json durations) {
    if (traces.size() == 0) return;
    ThreadBuilder& thread = threads.emplace_back(builder, origin.name());
    thread.thread().name = target["name"].Text();
    thread.thread().role =
        Contains(target["type"].Text(), "worker") ? ThreadRole::kWorker : ThreadRole::kMain;
    thread.thread().engine = "JavaScriptCore";
    thread.thread().has_times = true;
    for (const std::string_view key : {"startTime", "endTime"}) {
      if (const auto time = TimeFrom(recording[key].Number(), 1e6)) thread.SeeTime(*time);
    }
    AddSafariSamples(traces, durations, builder, thread, origin);
  };
  add_thread({}, recording["sampleStackTraces"], recording["sampleDurations"]);
  // Later versions have a list for the page and one for each worker.
  const Json targets = recording["samples"];
  for (size_t i = 0; i < targets.size(); ++i)
    add_thread(targets[i]["target"], targets[i]["stackTraces"], targets[i]["durations"]);
  if (threads.empty()) {
    throw Error(
        "{}: a Safari recording without samples of JavaScript; import it in Web Inspector, or "
        "record again with the timeline \"JavaScript & Events\"",
        origin.name());
  }
  StartCommonClock(threads, kAssumedInterval, origin);
  for (ThreadBuilder& thread : threads)
    std::move(thread).Finish({.marks_waits = false, .is_idle_between_samples = true});
  return std::move(builder).Finish();
}

}  // namespace tickscope::internal

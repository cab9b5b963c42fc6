#include "record/attach/attach.h"

#include "cli/commands/commands.h"
#include "cli/live_table.h"
#include "cli/session.h"
#include "cli/steps/steps.h"
#include "cli/terminal.h"
#include "record/inspector/inspector_recorder.h"
#include "record/outside/outside_recorder.h"

namespace tickscope::internal {
namespace {

enum class Method : uint8_t { kAuto, kOutside, kPerf, kPtrace, kInspector };
constexpr std::array<std::string_view, 5> kMethodNames = {"auto", "outside", "perf", "ptrace",
                                                          "inspector"};

// Records as the arguments say, and returns the folder.
std::string Record(const Arguments& arguments, Notes& notes) {
  const auto method = static_cast<Method>(arguments.Choice("--method", kMethodNames).value_or(0));
  if (method == Method::kInspector && arguments.Has("--live"))
    throw UsageError(
        "--live cannot be used with --method inspector, which gives its samples only afterwards");
  AttachOptions options{.process_ids = ProcessIdsFrom(arguments),
                        .folder = arguments.Value("--output"),
                        .interval = IntervalFrom(arguments),
                        .duration = DurationFrom(arguments),
                        .follows_children = arguments.Has("--children"),
                        .keeps_source = !arguments.Has("--no-source"),
                        .samples_heap = arguments.Has("--heap")};
  BinaryCache binaries;
  options.start = [&](int64_t process_id, const RecorderContext& context) {
    if (method == Method::kInspector) return RecordByInspector(process_id, context);
    std::optional<SampleTrigger> trigger;
    if (method == Method::kPerf) trigger = SampleTrigger::kPerf;
    if (method == Method::kPtrace) trigger = SampleTrigger::kPtrace;
    auto recorder = RecordFromOutside(process_id, trigger, binaries, context);
    if (!context.samples_heap) return recorder;
    return AddHeapSampling(std::move(recorder), process_id, context);
  };
  LiveTable live;
  options.say = [&](std::string_view text) {
    live.Erase();
    PrintDiagnostic(text);
  };
  if (arguments.Has("--live") && IsCapableTerminal(Stream::kError)) {
    options.on_busy_tick = [&](const Profile& profile, StackId stack) { live.Add(profile, stack); };
    options.on_look = [&] { live.Refresh(options.interval); };
  } else if (arguments.Has("--live")) {
    PrintDiagnostic("--live shows nothing, because standard error is not a terminal");
  }
  return Attach(options, notes);
}

int RunAttach(Session& session) {
  session.filter();  // Wrong usage is reported before anything is recorded.
  const std::string folder = Record(session.arguments(), session.notes());
  SummarizeRun(session, folder, Stream::kOutput);
  session.notes().Add("recorded", "recorded in " + folder);
  return 0;
}

}  // namespace

Command AttachCommand() {
  return {
      .name = "attach",
      .answers = "Record a Node process that is already running, then summarise it",
      .operands = "PID...",
      .description =
          "Samples running Node processes from outside, until --duration is over, you press "
          "Ctrl-C, "
          "or they end. It loads nothing into them and opens no port. The recording goes into a "
          "folder that every command reads, also on another machine.",
      .options = {{"--output", "DIR", "Record into this folder; by default tickscope-DATE-TIME",
                   "-o"},
                  {"--duration", "TIME", "Stop after this long, such as 30s"},
                  {"--interval", "TIME", "Between samples, such as 250us; by default 1ms"},
                  {"--children", "", "Also record Node processes that these start, now or later"},
                  {"--live", "", "Show the hottest functions on the terminal while recording"},
                  {"--heap", "", "Also sample allocations; this opens the inspector's port"},
                  {"--html", "", "Also write the viewer's page, tickscope.html, into the folder"},
                  {"--no-source", "", "Store names and lines, but not the text of scripts"},
                  {"--method", "METHOD",
                   "auto or outside (perf, else ptrace), perf, ptrace, or inspector, which pauses "
                   "the process and opens a port"}},
      .examples = {{"tickscope attach 4242 --duration 30s", "Half a minute of a server"},
                   {"tickscope attach 4242 --children --live", "Watch a whole cluster"}},
      .run = RunAttach};
}

}  // namespace tickscope::internal

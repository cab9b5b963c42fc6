
#include <algorithm>

#include "base/error.h"
#include "cli/commands/commands.h"
#include "cli/session.h"
#include "cli/steps/steps.h"
#include "cli/terminal.h"
#include "record/recorder.h"

namespace tickscope::internal {
namespace {

// Without "--", an option after the command's name could be meant for either of us.
std::vector<std::string> CommandToRecord(const Arguments& arguments) {
  const auto& items = arguments.items();
  const auto is_operand = [](const Arguments::Item& item) { return item.name.empty(); };
  const auto first = std::find_if(items.begin(), items.end(), is_operand);
  if (first == items.end()) throw UsageError("no command to record; try `run -- node app.js`");
  if (!std::all_of(first, items.end(), is_operand))
    throw UsageError("put -- before the command, and tickscope's own options before that");
  return arguments.Operands();
}

RecordOptions RecordOptionsFrom(const Arguments& arguments) {
  RecordOptions options{.ics = arguments.Has("--ics"), .timers = arguments.Has("--timers")};
  options.bytecode = arguments.Has("--bytecode");
  options.all_lines = arguments.Has("--all-lines");
  options.deopts = arguments.Has("--deopts");
  options.heap = arguments.Has("--heap");
  options.requests = arguments.Has("--requests");
  options.exact_stacks = !arguments.Has("--log-only");
  options.interval_us = IntervalFrom(arguments);
  const Micros delay = arguments.Duration("--delay").value_or(0);
  if (delay < 0)
    RejectValue("--delay", arguments.Value("--delay").value_or(""), "a time, such as 10s");
  if (delay > 0) options.window.start = delay;
  if (const std::optional<Micros> duration = DurationFrom(arguments))
    options.window.end = delay + *duration;
  return options;
}

int RunAndRecord(Session& session) {
  const Arguments& arguments = session.arguments();
  session.filter();  // Wrong usage is reported before the command runs.
  const auto [folder, ending] =
      RecordCommand(CommandToRecord(arguments), RecordOptionsFrom(arguments),
                    arguments.Value("--output"), session.notes());

  // From here on, nothing that goes wrong may change the exit status.
  IgnoreBrokenPipes();
  if (!folder.empty()) {
    try {
      SummarizeRun(session, folder, Stream::kError);
    } catch (const std::exception& error) {
      session.notes().Add("no-summary", error.what());
    }
    session.notes().Add("recorded", "recorded in " + folder);
  }
  if (ending.signal != 0) {
    for (const Note& note : session.notes().all()) PrintDiagnostic(Describe(note));
    session.notes() = Notes();
    DieBySignal(ending.signal);
  }
  return ending.status;
}

}  // namespace

Command RunCommand() {
  return {
      .name = "run",
      .answers = "Record a command, then summarise it",
      .operands = "-- COMMAND...",
      .description =
          "Runs a command and records each Node, Deno, Bun, jsc or tickscope-duk process that it "
          "starts, into a "
          "folder of its own. The summary goes to stderr; stdin, stdout, signals and the exit "
          "status are the command's. Stop a server with Ctrl-C.",
      .options = {{"--output", "DIR", "Record into this folder; by default tickscope-DATE-TIME",
                   "-o"},
                  {"--interval", "TIME", "Between samples, such as 250us; by default 1ms"},
                  {"--delay", "TIME", "Leave out this much of the start, such as a warm-up"},
                  {"--duration", "TIME", "Keep only this much; the command runs on"},
                  {"--heap", "", "Also sample allocations, for --measure allocated and live"},
                  {"--requests", "", "Also follow HTTP requests, for `requests` and --route"},
                  {"--log-only", "", "Take no stacks from outside; warm code then has no lines"},
                  {"--bytecode", "", "Also record listings, and report on bytecode instead"},
                  {"--html", "", "Also write the viewer's page, tickscope.html, into the folder"},
                  {"--all-lines", "", "Turn off the V8 compilers that lose source lines; slower"},
                  {"--deopts", "",
                   "Also record deoptimisations on Node 16 to 24; V8 then aborts a program that "
                   "has no free descriptor"},
                  {"--ics", "", "Also record inline caches, for `tickscope ics`"},
                  {"--timers", "", "Also record V8's timer events, for `tickscope timeline`"}},
      .examples = {{"tickscope run -- node app.js", "Record, then show where the time went"},
                   {"tickscope run -o before -- npm test", "Every Node process of a test suite"},
                   {"tickscope run --ics -- deno run app.ts", "With inline caches"}},
      .run = RunAndRecord};
}

}  // namespace tickscope::internal

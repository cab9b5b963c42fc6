#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/lists.h"
#include "base/text/json_writer.h"
#include "base/text/strings.h"
#include "cli/commands/commands.h"
#include "cli/session.h"
#include "cli/shared_options.h"
#include "v8_report/report_options.h"
#include "v8_report/reports.h"

namespace tickscope::internal {
namespace {

// As in V8's tool, an end that is not a number is open.
TimeRange ParseLenientRange(std::string_view text) {
  const std::string_view start = TakeUntil(text, ',');
  return {ParseTime(start).value_or(TimeRange().start),
          ParseTime(TakeUntil(text, ',')).value_or(TimeRange().end)};
}

bool HasNegativeEnd(const TimeRange& range) {
  return range.end < 0 || (range.start < 0 && range.start != TimeRange().start);
}

void ApplyStateFlags(const Arguments& arguments, Filter& filter) {
  using enum VmState;
  constexpr std::array<std::pair<std::string_view, VmState>, 7> kFlags = {
      {{"--js", kJs},
       {"--gc", kGc},
       {"-p", kParser},
       {"-b", kBytecodeCompiler},
       {"--compiler", kCompiler},
       {"--other", kOther},
       {"--external", kExternal}}};
  for (const Arguments::Item& item : arguments.items()) {
    for (const auto& [flag, state] : kFlags) {
      if (item.name == flag) filter.states.reset().set(static_cast<size_t>(state));
    }
  }
  if (arguments.Has("--no-idle")) filter.states.set().reset(static_cast<size_t>(kIdle));
}

ReportOptions ReportOptionsFrom(const Arguments& arguments, bool is_classic) {
  const auto is_on = [&](std::string_view name, bool by_default) {
    const auto value = arguments.Value(name);
    return value ? value->empty() || *value == "true" || *value == "1" : by_default;
  };
  ReportOptions options{
      .filter = FilterWithoutRange(arguments),
      .runtime_timer = arguments.Value("--filter-runtime-timer"),
      .distortion_micros = static_cast<double>(arguments.Count("--distortion").value_or(0)) / 1000,
      .timed_range = arguments.Has("--timed-range"),
      .pairwise_timed_range = arguments.Has("--pairwise-timed-range"),
      .ignore_unknown = arguments.Has("--ignore-unknown"),
      .separate_ic = is_on("--separate-ic", !is_classic),
      .separate_bytecodes = is_on("--separate-bytecodes", false),
      .separate_builtins = is_on("--separate-builtins", true),
      .separate_stubs = is_on("--separate-stubs", true),
      .only_summary = arguments.Has("--only-summary"),
      .call_graph_size = arguments.Count("--call-graph-size").value_or(5),
      .limit = arguments.Count("--limit").value_or(0)};
  options.jobs = ScanOptionsFrom(arguments).jobs;
  options.filter.range = ParseLenientRange(arguments.Value("--range").value_or(""));
  ApplyStateFlags(arguments, options.filter);
  return options;
}

void SerializeVmSymbols(Session& session) {
  std::vector<Symbol> all;
  const auto list = [&](const LoadedModule& module) {
    for (Symbol& symbol : session.symbols().List(module, session.notes()))
      all.push_back(std::move(symbol));
  };
  session.Load(session.InputFiles(),
               {.keep_source = false, .uses_exact_stacks = false, .on_module = list});
  SortBy(all, &Symbol::start);
  all.erase(std::unique(all.begin(), all.end(),
                        [](const Symbol& a, const Symbol& b) { return a.start == b.start; }),
            all.end());
  JsonWriter json(session.output());
  json.BeginArray();
  for (const Symbol& symbol : all)
    json.BeginArray()
        .Value(symbol.name)
        .Value(symbol.start)
        .Value(symbol.start + symbol.size)
        .EndArray();
  json.EndArray();
  session.output().Write('\n');
}

int RunReport(Session& session) {
  const Arguments& arguments = session.arguments();
  if (arguments.Has("--route") || arguments.Has("--markdown"))
    throw UsageError("report repeats V8's tool, which has no --route or --markdown; use `top`");
  const bool is_call_graph = arguments.Has("--call-graph-json");
  const bool is_classic = is_call_graph || arguments.Has("--classic");
  const bool is_preprocess = arguments.Has("--preprocess");
  ReportOptions options = ReportOptionsFrom(arguments, is_classic);
  if (arguments.Has("--serialize-vm-symbols")) {
    SerializeVmSymbols(session);
    return 0;
  }
  if (HasNegativeEnd(options.filter.range)) {
    session.notes().Add("negative-range",
                        "a negative time in --range lies before the log's start, as in V8's tool, "
                        "and does not count back from its end");
  }
  const bool maps_sources = arguments.Has("--source-map");
  const Profile& profile =
      session.Load(session.InputFiles(), {.keep_source = is_preprocess || maps_sources,
                                          .keep_all_code = is_preprocess,
                                          .correct_states = false,
                                          .uses_exact_stacks = false});
  if (maps_sources)
    options.original_position =
        OriginalPositions(profile, SourceOptionsFrom(arguments), session.notes());
  for (const std::string& name :
       arguments.Operands().empty() ? session.InputFiles() : arguments.Operands()) {
    options.title.append(options.title.empty() ? "" : ", ").append(name);
  }
  const ReportTicks ticks = SelectReportTicks(profile, options, session.notes());
  if (is_preprocess) {
    WritePreprocessed(profile, ticks, session.output());
  } else {
    const auto write = is_call_graph          ? WriteClassicCallGraph
                       : session.wants_json() ? WriteTickReportJson
                       : is_classic           ? WriteClassicReport
                                              : WriteTickReport;
    write(profile, ticks, options, session.output());
  }
  return 0;
}

}  // namespace

Command ReportCommand() {
  constexpr std::string_view kNoEffect = "Accepted; has no effect";
  constexpr std::string_view kRefused = "Refused, since V8's tool has none; use `top`";
  return {
      .name = "report",
      .answers = "What `node --prof-process` prints, with correct symbols",
      .description =
          "Takes the flags of `node --prof-process` and prints the same report. Here -o is V8's "
          "--other; write to a file with --output.",
      .options =
          {{"--js", "", "Only ticks in JavaScript. Of the state flags, the last wins", "-j"},
           {"--gc", "", "Only ticks in garbage collection", "-g"},
           {"-p", "", "Only ticks in the parser"},
           {"-b", "", "Only ticks in the bytecode compiler"},
           {"--compiler", "", "Only ticks in the compiler", "-c"},
           {"--other", "", "Only ticks in V8's other work", "-o"},
           {"--external", "", "Only ticks in the embedder's code", "-e"},
           {"--no-idle", "", "All ticks but idle ones", "-ni"},
           {"--filter-runtime-timer", "NAME", "Only ticks under this runtime timer"},
           {"--distortion", "N", "Nanoseconds that logging one record cost"},
           {"--timed-range", "", "Only ticks between the first and last Date.now()"},
           {"--pairwise-timed-range", "", "Only ticks within pairs of Date.now() calls", "--ptr"},
           {"--call-graph-size", "N", "Levels of callers; by default 5"},
           {"--ignore-unknown", "", "Leave unaccounted ticks out of percentages"},
           {"--separate-ic", "[=BOOL]",
            "Show inline caches; by default true, but false with --classic"},
           {"--separate-builtins", "[=BOOL]", "Show builtins; by default true"},
           {"--separate-stubs", "[=BOOL]", "Show stubs; by default true"},
           {"--separate-bytecodes", "[=BOOL]", "Show bytecode handlers; by default false"},
           {"--only-summary", "", "Print only the summary section"},
           {"--preprocess", "", "Print V8's JSON, which speedscope loads"},
           {"--serialize-vm-symbols", "", "Print all native symbols as JSON"},
           {"--classic", "", "Print V8's report of 2008, with code regions and a call profile"},
           {"--call-graph-json", "", "Print that tool's call graph"},
           {"--separate-sparkplug-handlers", "[=BOOL]", kNoEffect, "--separate-baseline-handlers"},
           {"--use-bigint-addresses", "[=BOOL]", kNoEffect, "--bigint-addresses"},
           {"--nm", "TOOL", kNoEffect},
           {"--objdump", "TOOL", kNoEffect},
           {"--readelf", "TOOL", kNoEffect},
           {"--linux", "", kNoEffect},
           {"--mac", "", kNoEffect},
           {"--windows", "", kNoEffect},
           {"--route", "RE", kRefused},
           {"--markdown", "", kRefused}},
      .examples = {{"tickscope report isolate-*-v8.log", "In place of node --prof-process"},
                   {"tickscope report --preprocess v8.log > v8.json", "For speedscope"}},
      .run = RunReport};
}

}  // namespace tickscope::internal

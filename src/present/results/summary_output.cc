// The result of `summary`: one screen that says where the time went and what to run next.

#include <set>

#include "base/lists.h"
#include "base/text/unicode.h"
#include "present/results/results.h"
#include "present/words/names.h"
#include "present/words/overview.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

void WriteSummaryHeading(const View& view, const Summary& summary, ResultWriter& out) {
  std::vector<std::string> items = {ClipStart(Printable(ProgramName(view)), 40)};
  std::set<std::string> engines;
  for (const ViewThread& thread : view.threads) {
    const std::string engine = EngineLabel(*thread.row);
    if (!engine.empty() && engines.size() < 3 && engines.insert(engine).second)
      items.push_back(ClipEnd(Printable(engine), 40));
  }
  // If there is a wall time, DescribeTime() gives the number of threads.
  if (view.threads.size() > 1 && view.time.wall == 0)
    items.push_back(FormatCount(view.threads.size(), "thread"));
  items.push_back(DescribeTime(view));
  out.Flow(items);
  out.Flow(DescribeProcessLoad(summary.app.cpu, summary.loop_delay));
  for (const std::string& sentence : ExplainBusyPool(summary.app.cpu))
    out.Say(sentence, Ink::kWarning);
}

void AddClockFields(const View& view, const Summary& summary, ResultWriter& out) {
  const std::optional<CpuUse>& cpu = summary.app.cpu;
  out.Field("wall_ms", cell::Time{view.time.wall});
  out.Field("cpu_ms", cpu ? cell::Time{cpu->total} : cell::Value());
  out.Field("pool_ms", cpu && cpu->pool ? cell::Time{*cpu->pool} : cell::Value());
  out.Field("helpers_ms", cpu ? cell::Time{cpu->helpers} : cell::Value());
  out.Field("sampler_ms", cpu ? cell::Time{cpu->sampler} : cell::Value());
  if (const std::optional<LoopDelay>& delay = summary.loop_delay) {
    out.Object("loop_delay",
               {{"p99_ms", cell::Time{delay->p99}}, {"max_ms", cell::Time{delay->max}}});
  } else {
    out.Field("loop_delay", {});
  }
}

void WriteCategories(const View& view, const Summary& summary, ResultWriter& out) {
  std::vector<std::string> items;
  ResultTable table(out, {.key = "categories"});
  for (size_t i = 0; i < summary.categories.size(); ++i) {
    const Weight weight = summary.categories[i];
    table.Row().Field("name", kCategoryNames[i]).Field("self", weight);
    if (weight.ticks > 0)
      items.push_back(
          fmt::format("{} {}", kCategoryNames[i], FormatWholePercent(Share(weight, view.total))));
  }
  table.End();
  if (!items.empty()) out.Say("");
  out.Flow(items, {"  "});
}

// JSON lists every thread. Text lists the busiest few, and none if there is only one.
void WriteThreads(const View& view, ResultWriter& out) {
  constexpr size_t kMostShown = 4;
  std::vector<ViewThread> shown = view.threads;
  if (out.is_for_people()) {
    if (shown.size() < 2) return;
    RankBy(shown, &ViewThread::total);
    KeepFirst(shown, kMostShown);
    SortBy(shown, &ViewThread::id);
  }
  const size_t more = view.threads.size() - shown.size();
  const std::string legend = more == 0 ? ""
                                       : fmt::format("and {} {}; --json lists all", more,
                                                     out.measures_time() ? "less busy" : "smaller");
  ResultTable table(out, {.key = "threads", .title = "Threads", .legend = legend});
  for (const ViewThread& selected : shown) {
    const Thread& thread = *selected.row;
    table.Row().Cell("", std::to_string(Index(selected.id))).Field("thread", Index(selected.id));
    out.Column(out.measures_time() ? "busy" : "total", "ticks", selected.total)
        .Cell("", cell::Percent{selected.total, view.total});
    if (out.measures_time()) {
      out.Cell("idle", cell::Time{selected.time.idle}).BudgetFields(selected.time);
      out.Field("wall_ms", cell::Time{selected.time.wall});
    }
    out.Cell("", thread.process_id ? fmt::format("process {}", *thread.process_id) : "");
    out.Cell("",
             thread.name.empty() ? cell::Value(cell::Place{thread.input})
                                 : cell::Text{thread.name, cell::Layout::kPath},
             Ink::kDim);
    out.Field("process", cell::OrNull(thread.process_id.value_or(0)));
    out.Field("input", thread.input).Field("name", cell::OrNull(thread.name));
    out.Field("runtime", cell::OrNull(thread.runtime)).Field("engine", cell::OrNull(thread.engine));
  }
  table.End();
}

// A few words on who calls a hot function, or on what it mostly does.
std::string Advice(const View& view, const Summary& summary, const HotFunction& hot) {
  const SourceFunction& function = view.functions[hot.function];
  if (IsModuleLoaderFile(function.file) || function.file == "node:internal/bootstrap/realm")
    return "loading modules";
  if (const auto& imports = summary.app.imports;
      imports && imports->startup &&
      Share(imports->startup->own[hot.function], hot.totals.own) > 0.9)
    return "at start-up";
  if (hot.app_caller != kNo<ViewFunctionId> &&
      view.functions[hot.app_caller].name != kAnonymousName) {
    return "called by " + ShortName(view.functions[hot.app_caller]);
  }
  if (hot.mostly_gc) return "mostly garbage collection";
  if (hot.mostly_in == kNo<ViewFunctionId>) return "";
  const SourceFunction& callee = view.functions[hot.mostly_in];
  std::string name = ShortName(callee);
  constexpr size_t kRoomForName = 18;
  // A long C++ name loses its outer scopes, but a short method name such as Run keeps its class.
  while (callee.kind == FunctionKind::kNative && name.size() > kRoomForName) {
    const size_t scope = name.find("::");
    if (scope == std::string::npos || name.size() - scope - 2 < kRoomForName / 2) break;
    name.erase(0, scope + 2);
  }
  return (callee.kind == FunctionKind::kLibrary ? "mostly inside " : "mostly ") + name;
}

void WriteHotFunctions(const View& view, const Summary& summary, ResultWriter& out) {
  const auto name_of = [&](ViewFunctionId id) {
    return cell::OrNull(id == kNo<ViewFunctionId> ? "" : view.functions[id].name);
  };
  ResultTable table(out, {.key = "functions",
                          .title = "Hot functions",
                          .legend = "own: the function with the native code and GC it causes. "
                                    "total: with all that it calls."});
  size_t rank = 0;
  for (const HotFunction& hot : summary.hot_functions) {
    if (out.is_for_people() && ++rank > kFindingsAlwaysShown &&
        Share(hot.totals.own, view.total) < kSmallestFindingShare)
      break;
    const SourceFunction& function = view.functions[hot.function];
    table.Row().Column("", "name", cell::Name{function}).Field("self", hot.totals.self);
    out.Column("own", "own", hot.totals.own).Cell("", cell::Percent{hot.totals.own, view.total});
    out.Column("total", "total", hot.totals.total).Cell("", cell::Definition{function});
    out.Words(
        "", [&] { return Advice(view, summary, hot); }, Ink::kDim);
    out.Field("mostly_in", name_of(hot.mostly_in)).Field("app_caller", name_of(hot.app_caller));
  }
  const double outside = Share(summary.outside_scripts, view.total);
  if (rank > 0 && outside >= 0.05 && outside < 1) {
    table.Row()
        .Cell("", view.filter.only_app ? "outside the app" : "outside JavaScript", Ink::kDim)
        .Cell("", summary.outside_scripts);
    out.Cell("", cell::Percent{summary.outside_scripts, view.total});
  }
  table.End();
}

}  // namespace

void WriteAppFindings(const View& view, SourceReader& sources, const AppFindings& found,
                      ResultWriter& out) {
  if (found.routes) WriteSlowRoutes(view, sources, *found.routes, out);
  WritePoolUse(sources, found, out);
  WriteMemoryUse(view, found, out);
  if (found.imports) WriteStartup(view, *found.imports, out);
}

void WriteSummary(const View& view, SourceReader& sources, const Summary& summary,
                  std::string_view inputs, ResultWriter& out) {
  out.Begin(view)
      .Field("outside_scripts", summary.outside_scripts)
      .Field("inferred_gc", summary.inferred_gc);
  if (out.measures_time()) AddClockFields(view, summary, out);
  WriteSummaryHeading(view, summary, out);
  WriteCategories(view, summary, out);
  WriteThreads(view, out);
  WriteAppLines(view, sources, summary.app.lines, out);
  WriteHotFunctions(view, summary, out);
  WriteHotLines(view, sources, summary.hot_lines, summary.app.lines, out);
  if (out.measures_time()) WriteLongestStalls(view, summary.stalls, out);
  WriteRepeatedDeopts(view, summary.repeated_deopts, out);
  WriteAppFindings(view, sources, summary.app, out);
  WriteNextSteps(view, summary, inputs, out);
}

}  // namespace tickscope::internal

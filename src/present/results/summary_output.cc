#include "present/results/summary_output.h"

#include <algorithm>
#include <set>

#include "base/text/strings.h"
#include "base/text/unicode.h"
#include "present/results/deopts_output.h"
#include "present/results/lines_output.h"
#include "present/results/stalls_output.h"
#include "present/tables/json_fields.h"
#include "present/tables/text_table.h"
#include "present/words/names.h"
#include "present/words/process_line.h"
#include "present/words/time_line.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

// Writes `items` three spaces apart, on as few lines as fit.
void WriteFlowing(const std::vector<std::string>& items, std::string_view indent,
                  const TextStyle& style, Sink& out) {
  std::string line;
  for (const std::string& item : items) {
    if (!line.empty() &&
        indent.size() + DisplayWidth(line) + 3 + DisplayWidth(item) > style.width) {
      out.Print("{}{}\n", indent, std::exchange(line, ""));
    }
    line.append(line.empty() ? "" : "   ").append(item);
  }
  if (!line.empty()) out.Print("{}{}\n", indent, line);
}

void WriteHeading(const View& view, const Summary& summary, const TextStyle& style, Sink& out) {
  std::vector<std::string> items = {ClipStart(Printable(ProgramName(view)), 40)};
  std::set<std::string> engines;
  for (const ViewThread& selected : view.threads) {
    const Thread& thread = *selected.row;
    const std::string engine = thread.runtime +
                               (thread.runtime.empty() || thread.engine.empty() ? "" : ", ") +
                               thread.engine;
    if (!engine.empty() && engines.size() < 3 && engines.insert(engine).second)
      items.push_back(ClipEnd(Printable(engine), 40));
  }
  if (view.threads.size() > 1 && view.time.wall == 0)  // Otherwise the times say it.
    items.push_back(FormatCount(view.threads.size(), "thread"));
  items.push_back(DescribeTime(view));
  WriteFlowing(items, "", style, out);
  WriteFlowing(DescribeProcessLoad(summary.cpu, summary.loop_delay), "", style, out);
  for (const std::string& sentence : ExplainBusyPool(summary.cpu))
    out.Print("{}\n", style.Paint(sentence, Ink::kWarning));
}

void WriteCategories(const View& view, const Summary& summary, const TextStyle& style, Sink& out) {
  std::vector<std::string> items;
  for (size_t i = 0; i < summary.categories.size(); ++i) {
    if (summary.categories[i].ticks == 0) continue;
    items.push_back(fmt::format("{} {}", kCategoryNames[i],
                                FormatWholePercent(Share(summary.categories[i], view.total))));
  }
  if (items.empty()) return;
  out.Write('\n');
  WriteFlowing(items, "  ", style, out);
}

void WriteThreads(const View& view, const TextStyle& style, Sink& out) {
  using enum TextTable::Layout;
  constexpr size_t kMostShown = 4;
  if (view.threads.size() < 2) return;
  std::vector<ViewThread> busiest = view.threads;
  std::stable_sort(busiest.begin(), busiest.end(),
                   [](const auto& a, const auto& b) { return a.total > b.total; });
  busiest.resize(std::min(busiest.size(), kMostShown));
  std::sort(busiest.begin(), busiest.end(),
            [](const auto& a, const auto& b) { return a.id < b.id; });

  TextTable table({kFixed, kNumber, kNumber, kNumber, kFixed, kPath});
  table.Add({{"Threads", Ink::kBold}, {"busy", Ink::kDim}, "", {"idle", Ink::kDim}});
  for (const auto& [id, row, span, time, weight, samples, left_out] : busiest) {
    const Thread& thread = *row;
    table.Add({fmt::format("  {}", Index(id)),
               FormatDuration(weight.amount),
               FormatWholePercent(Share(weight, view.total)),
               FormatDuration(time.idle),
               thread.process_id ? fmt::format("process {}", *thread.process_id) : "",
               {thread.name.empty() ? ShortPath(thread.input, style.working_folder) : thread.name,
                Ink::kDim}});
  }
  out.Write('\n');
  table.Write(style, out);
  if (const size_t more = view.threads.size() - busiest.size(); more > 0) {
    out.Print("  {}\n",
              style.Paint(fmt::format("and {} less busy; --json lists all", more), Ink::kDim));
  }
}

std::string Advice(const View& view, const HotFunction& hot) {
  if (hot.app_caller != kNo<ViewFunctionId> &&
      view.functions[hot.app_caller].name != kAnonymousName) {
    return "called by " + ShortName(view.functions[hot.app_caller]);
  }
  if (hot.mostly_gc) return "mostly garbage collection";
  if (hot.mostly_in == kNo<ViewFunctionId>) return "";
  const SourceFunction& callee = view.functions[hot.mostly_in];
  std::string name = ShortName(callee);
  constexpr size_t kRoomForName = 18;
  // Outer scopes go first, and a short name such as Run keeps its class.
  while (callee.kind == FunctionKind::kNative && name.size() > kRoomForName) {
    const size_t scope = name.find("::");
    if (scope == std::string::npos || name.size() - scope - 2 < kRoomForName / 2) break;
    name.erase(0, scope + 2);
  }
  return (callee.kind == FunctionKind::kLibrary ? "mostly inside " : "mostly ") + name;
}

void WriteHotFunctions(const View& view, const Summary& summary, const TextStyle& style,
                       Sink& out) {
  using enum TextTable::Layout;
  if (summary.hot_functions.empty()) return;
  TextTable table({kName, kNumber, kNumber, kNumber, kPath, kName});
  table.Add({{"Hot functions", Ink::kBold}, {"own", Ink::kDim}, "", {"total", Ink::kDim}});
  for (const HotFunction& hot : summary.hot_functions) {
    const SourceFunction& function = view.functions[hot.function];
    const double share = Share(hot.totals.own, view.total);
    if (share < kSmallestFindingShare &&
        &hot - summary.hot_functions.data() >= kFindingsAlwaysShown)
      break;
    table.Add({{"  " + ShortName(function), InkOf(function.category)},
               FormatDuration(hot.totals.own.amount),
               FormatWholePercent(share),
               FormatDuration(hot.totals.total.amount),
               ShortPlace(function, style.working_folder),
               {Advice(view, hot), Ink::kDim}});
  }
  const double outside = Share(summary.outside_scripts, view.total);
  if (outside >= 0.05 && outside < 1) {
    table.Add({{"  outside JavaScript", Ink::kDim},
               FormatDuration(summary.outside_scripts.amount),
               FormatWholePercent(outside)});
  }
  out.Write('\n');
  table.Write(style, out);
  out.Print("  {}\n", style.Paint(ClipEnd("own: the function with the native code and GC it "
                                          "causes. total: with all that it calls.",
                                          style.width - 2),
                                  Ink::kDim));
}

void WriteNextSteps(const View& view, const Summary& summary, std::string_view inputs,
                    const TextStyle& style, Sink& out) {
  if (summary.hot_functions.empty()) return;
  const SourceFunction& hottest = view.functions[summary.hot_functions.front().function];
  const bool by_place = hottest.name == kAnonymousName && !hottest.file.empty();
  const std::string name = QuoteForShell(
      by_place ? ShortPlace(BaseName(hottest.file), hottest.line, "") : ShortName(hottest));
  const auto command = [&](std::string_view verb, std::string_view flags) {
    return Printable(
        Trim(fmt::format("tickscope {}{}{} {}", verb, inputs.empty() ? "" : " ", inputs, flags)));
  };
  // The user can change the app's own lines, but only how often anything else is called.
  const bool is_users = hottest.category == Category::kApp;
  const bool stands_out =
      Share(summary.hot_functions.front().totals.own, view.total) >= kOutstandingShare;
  std::vector<std::string> steps = {!stands_out ? command("top", "--by package --sort own")
                                    : is_users  ? command("lines", "--function " + name)
                                                : command("tree", "--bottom-up --root " + name),
                                    command("html", "--open")};
  std::erase_if(steps,
                [&](const std::string& step) { return DisplayWidth(step) + 2 > style.width; });
  if (steps.empty()) return;
  out.Print("\n{}\n", style.Paint("Next", Ink::kBold));
  WriteFlowing(steps, "  ", style, out);
}

void WriteFunctionName(JsonOutput& json, std::string_view key, const View& view,
                       ViewFunctionId id) {
  json.FieldOrNull(key, id == kNo<ViewFunctionId> ? "" : view.functions[id].name);
}

void WriteProcessLoadJson(const Summary& summary, JsonOutput& json) {
  const auto write = [&](std::string_view key, std::optional<Micros> time) {
    time ? json.Field(key, ToMs(*time)) : json.Key(key).Null();
  };
  const std::optional<CpuUse>& cpu = summary.cpu;
  write("cpu_ms", cpu ? std::optional(cpu->total) : std::nullopt);
  write("pool_ms", cpu ? cpu->pool : std::nullopt);
  write("helpers_ms", cpu ? std::optional(cpu->helpers) : std::nullopt);
  write("sampler_ms", cpu ? std::optional(cpu->sampler) : std::nullopt);
  json.Key("loop_delay");
  if (const std::optional<LoopDelay>& delay = summary.loop_delay) {
    json.BeginObject().Field("p99_ms", ToMs(delay->p99)).Field("max_ms", ToMs(delay->max));
    json.EndObject();
  } else {
    json.Null();
  }
}

}  // namespace

void WriteSummaryText(const View& view, SourceReader& sources, const Summary& summary,
                      std::string_view inputs, const TextStyle& style, Sink& out) {
  WriteHeading(view, summary, style, out);
  WriteCategories(view, summary, style, out);
  WriteThreads(view, style, out);
  WriteHotFunctions(view, summary, style, out);
  WriteHotLines(view, sources, summary.hot_lines, style, out);
  WriteLongestStalls(view, summary.stalls, style, out);
  WriteRepeatedDeopts(view, summary.repeated_deopts, style, out);
  WriteNextSteps(view, summary, inputs, style, out);
}

void WriteSummaryJson(const View& view, SourceReader& sources, const Summary& summary, Sink& out) {
  JsonOutput json(out);
  json.TimeFields(view);
  json.Field("wall_ms", ToMs(view.time.wall));
  WriteProcessLoadJson(summary, json);
  json.WeightFields("outside_scripts", summary.outside_scripts);
  json.WeightFields("inferred_gc", summary.inferred_gc);
  json.Key("threads").BeginArray();
  for (const auto& [id, row, span, time, weight, samples, left_out] : view.threads) {
    const Thread& thread = *row;
    json.BeginObject()
        .Field("thread", Index(id))
        .FieldOrNull("process", thread.process_id.value_or(0))
        .Field("input", thread.input);
    json.FieldOrNull("name", thread.name)
        .FieldOrNull("runtime", thread.runtime)
        .FieldOrNull("engine", thread.engine);
    json.WeightFields("ticks", weight);
    json.BudgetFields(time);
    json.Field("wall_ms", ToMs(time.wall));
    json.EndObject();
  }
  json.EndArray().Key("categories").BeginArray();
  for (size_t i = 0; i < summary.categories.size(); ++i) {
    json.BeginObject().Field("name", kCategoryNames[i]);
    json.WeightFields("self", summary.categories[i]);
    json.EndObject();
  }
  json.EndArray().Key("functions").BeginArray();
  for (const HotFunction& hot : summary.hot_functions) {
    json.BeginObject();
    json.FunctionFields(view.functions[hot.function]);
    json.WeightFields("self", hot.totals.self);
    json.WeightFields("own", hot.totals.own);
    json.WeightFields("total", hot.totals.total);
    WriteFunctionName(json, "mostly_in", view, hot.mostly_in);
    WriteFunctionName(json, "app_caller", view, hot.app_caller);
    json.EndObject();
  }
  json.EndArray();
  WriteLineFields(view, sources, summary.hot_lines, "lines", 0, json);
  json.Key("stalls");
  WriteStallArray(view, summary.stalls, json);
  json.Key("deopts");
  WriteDeoptArray(summary.repeated_deopts, json);
  json.End();
}

}  // namespace tickscope::internal

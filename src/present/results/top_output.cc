#include "present/results/top_output.h"

#include <algorithm>
#include <span>

#include "analysis/jit/unoptimized.h"
#include "present/tables/json_fields.h"
#include "present/tables/text_table.h"
#include "present/words/names.h"
#include "present/words/time_line.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

std::span<const TopRow> FirstRows(const TopTable& top, size_t limit) {
  return std::span(top.rows).first(limit == 0 ? top.rows.size() : std::min(limit, top.rows.size()));
}

// The table ranks by self time, most of which an interpreted function spends in V8's handlers.
void WriteUnoptimized(const View& view, const TextStyle& style, Sink& out) {
  using enum TextTable::Layout;
  constexpr size_t kMostShown = 10;
  std::vector<UnoptimizedFunction> hot = FindHotUnoptimized(view);
  if (hot.empty()) return;
  hot.resize(std::min(hot.size(), kMostShown));
  TextTable table({kNumber, kNumber, kFixed, kName, kPath});
  for (const auto& [function, running] : hot) {
    table.Add({FormatDuration(running.amount),
               {FormatWholePercent(Share(running, view.total)), Ink::kDim},
               {std::string(NameOf(function.tier)), Ink::kWarning},
               {ShortName(function), InkOf(function.category)},
               {ShortPlace(function, style.working_folder), Ink::kDim}});
  }
  out.Print("\n{} {}\n", style.Paint("Hot, but never optimised", Ink::kBold),
            style.Paint("(without builtins, native code and GC)", Ink::kDim));
  table.Write(style, out, 2);
}

void WriteUnoptimizedArray(const View& view, JsonOutput& json) {
  json.Key("never_optimized").BeginArray();
  for (const auto& [function, running] : FindHotUnoptimized(view)) {
    json.BeginObject();
    json.FunctionFields(function);
    json.Field("tier", NameOf(function.tier));
    json.WeightFields("ticks", running);
    json.EndObject();
  }
  json.EndArray();
}

}  // namespace

void WriteTopText(const View& view, const TopTable& top, size_t limit, const TextStyle& style,
                  Sink& out) {
  using enum TextTable::Layout;
  out.Print("{}\n", DescribeTime(view));
  if (top.rows.empty()) return;
  const bool by_tier = top.grouping == Grouping::kTier;
  const bool lists_functions = by_tier || top.grouping == Grouping::kFunction;
  std::vector<TextTable::Layout> columns(6, kNumber);
  std::vector<std::string> titles = {"self", "", "own", "", "total", ""};
  if (by_tier) {
    columns.push_back(kFixed);
    titles.emplace_back("tier");
  }
  columns.insert(columns.end(), {top.grouping == Grouping::kFile ? kPath : kName, kPath});
  titles.emplace_back(lists_functions ? "function"
                                      : kGroupingNames[static_cast<size_t>(top.grouping)]);
  TextTable table(columns);
  table.AddHeader(titles);

  const std::span<const TopRow> rows = FirstRows(top, limit);
  for (const auto& [what, totals] : rows) {
    std::vector<TextTable::Cell> cells;
    for (const Weight& weight : {totals.self, totals.own, totals.total}) {
      cells.emplace_back(FormatDuration(weight.amount));
      cells.emplace_back(FormatWholePercent(Share(weight, view.total)), Ink::kDim);
    }
    if (by_tier) cells.emplace_back(std::string(NameOf(what.tier)));
    cells.emplace_back(lists_functions ? ShortName(what)
                       : top.grouping == Grouping::kFile
                           ? ShortPath(what.name, style.working_folder)
                           : std::string(what.name),
                       InkOf(what.category));
    if (lists_functions) cells.emplace_back(ShortPlace(what, style.working_folder), Ink::kDim);
    table.Add(std::move(cells));
  }
  out.Write('\n');
  table.Write(style, out);
  if (rows.size() < top.rows.size()) {
    out.Print("\n{}\n", style.Paint(FormatCount(top.rows.size() - rows.size(), "more row") +
                                        "; --limit 0 shows all",
                                    Ink::kDim));
  }
  if (by_tier) WriteUnoptimized(view, style, out);
}

void WriteTopJson(const View& view, const TopTable& top, size_t limit, Sink& out) {
  JsonOutput json(out);
  json.TimeFields(view);
  json.Key("rows").BeginArray();
  for (const auto& [what, totals] : FirstRows(top, limit)) {
    json.BeginObject();
    json.FunctionFields(what);
    if (top.grouping == Grouping::kTier) json.FieldOrNull("tier", NameOf(what.tier));
    json.WeightFields("self", totals.self);
    json.WeightFields("own", totals.own);
    json.WeightFields("total", totals.total);
    json.EndObject();
  }
  json.EndArray();
  if (top.grouping == Grouping::kTier) WriteUnoptimizedArray(view, json);
  json.End();
}

}  // namespace tickscope::internal

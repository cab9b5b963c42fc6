#include "present/results/lines_output.h"

#include <algorithm>
#include <span>

#include "base/text/strings.h"
#include "base/text/unicode.h"
#include "present/tables/text_table.h"
#include "present/words/names.h"
#include "present/words/time_line.h"
#include "present/words/units.h"
#include "source/script_catalog.h"

namespace tickscope::internal {
namespace {

std::span<const LineWeight> HottestLines(const LineWeights& lines, size_t limit) {
  return std::span(lines.rows).first(std::min(limit == 0 ? SIZE_MAX : limit, lines.rows.size()));
}

std::string SnippetOf(const View& view, SourceReader& sources, const LineWeight& row) {
  constexpr uint32_t kFarColumn = 200;
  // The start of such a line belongs to some other function.
  if (const SourceFunction& function = view.functions[row.function];
      function.line == row.line && function.column > kFarColumn)
    return fmt::format("(minified; {} starts at column {})", ShortName(function), function.column);
  std::string text(sources.scripts().LineOf(row.file, row.line));
  std::replace(text.begin(), text.end(), '\t', ' ');
  return text;
}

bool IsMostlyApproximate(const LineWeight& row) { return Share(row.approximate, row.own) > 0.5; }

std::string ShareOfLine(const View& view, const LineWeight& row) {
  return (IsMostlyApproximate(row) ? "~" : "") + FormatWholePercent(Share(row.own, view.total));
}

NoLine MainCauseOfUnplaced(const LineWeights& lines) {
  const auto& causes = lines.unplaced_by_cause;
  return static_cast<NoLine>(std::max_element(causes.begin(), causes.end()) - causes.begin());
}

std::string NamesOfUnplaced(const View& view, const LineWeights& lines) {
  constexpr size_t kMostNamed = 3;
  std::string names;
  for (size_t i = 0; i < lines.unplaced_functions.size() && i < kMostNamed; ++i) {
    const auto& [function, own] = lines.unplaced_functions[i];
    names += fmt::format("{}{} {}", i == 0 ? "in " : ", ", ShortName(view.functions[function]),
                         FormatWholePercent(Share(own, view.total)));
  }
  return lines.unplaced_functions.size() > kMostNamed ? names + " and others" : names;
}

void WriteLineCaveats(const View& view, const LineWeights& lines, const TextStyle& style,
                      Sink& out) {
  using enum TextTable::Layout;
  TextTable table({kNumber, kNumber, kFixed, kName});
  const auto add = [&](Weight weight, const char* what, const std::string& why) {
    if (weight.amount == 0) return;
    table.Add({FormatDuration(weight.amount),
               {FormatWholePercent(Share(weight, view.total)), Ink::kDim},
               what,
               {why, Ink::kDim}});
  };
  add(lines.unplaced, "unplaced", NamesOfUnplaced(view, lines));
  if (lines.unplaced.amount > 0) table.Add({"", "", "", {ExplainUnplaced(view, lines), Ink::kDim}});
  add(lines.approximate, "approximate", "~ may belong to a later line; `run --all-lines` can help");
  add(lines.inferred_gc, "inferred", "garbage collection, charged to the line that ran before it");
  add(lines.outside_scripts, "outside", "no JavaScript was on the stack");
  if ((lines.unplaced + lines.approximate + lines.inferred_gc + lines.outside_scripts).amount > 0)
    out.Write('\n');
  table.Write(style, out);
}

}  // namespace

std::string ExplainUnplaced(const View& view, const LineWeights& lines) {
  static constexpr int kFirstWithPositions = 602;
  switch (MainCauseOfUnplaced(lines)) {
    case NoLine::kNotInFormat:
      return "the input gives no lines for this code";
    case NoLine::kNotLogged:
      if (!view.AnyThread([](const Thread& thread) {
            return thread.v8_version.value_or(kFirstWithPositions) >= kFirstWithPositions;
          })) {
        return "V8 logs no positions before version 6.2 (Node 8)";
      }
      if (std::any_of(view.profile->code.begin(), view.profile->code.end(),
                      [](const Code& code) { return code.source.logged_script_id >= 0; })) {
        return "the log has no positions for this code";
      }
      return "the log has no positions; record with --log-source-code";
    case NoLine::kNotKept:
      return "V8 kept no positions; try `run --all-lines`";
    case NoLine::kNoText:
      return "the script is not in the log or on disk; try --path-map";
    case NoLine::kNoColumn:
      return "the input has no columns to map; try --no-source-maps";
    case NoLine::kNoOriginal:
      return "code that a transpiler added; try --no-source-maps";
  }
  return {};
}

void WriteLinesText(const View& view, SourceReader& sources, const LineWeights& lines, size_t limit,
                    const TextStyle& style, Sink& out) {
  using enum TextTable::Layout;
  out.Print("{}\n", DescribeTime(view));
  const std::span<const LineWeight> rows = HottestLines(lines, limit);
  if (!rows.empty()) {
    TextTable table({kNumber, kNumber, kPath, kName, kName});
    table.AddHeader({"own", "", "line", "function", "source"});
    for (const LineWeight& row : rows) {
      const SourceFunction& function = view.functions[row.function];
      table.Add({FormatDuration(row.own.amount),
                 {ShareOfLine(view, row), Ink::kDim},
                 ShortPlace(row.file, row.line, style.working_folder),
                 {ShortName(function), InkOf(function.category)},
                 {SnippetOf(view, sources, row), Ink::kDim}});
    }
    out.Write('\n');
    table.Write(style, out);
  }
  if (rows.size() < lines.rows.size()) {
    const std::string more = FormatCount(lines.rows.size() - rows.size(), "more row");
    out.Print("\n{}\n", style.Paint(more + "; --limit 0 shows all", Ink::kDim));
  }
  WriteLineCaveats(view, lines, style, out);
}

void WriteLineFields(const View& view, SourceReader& sources, const LineWeights& lines,
                     std::string_view rows_key, size_t limit, JsonOutput& json) {
  json.WeightFields("unplaced", lines.unplaced);
  json.WeightFields("approximate", lines.approximate);
  json.Key(rows_key).BeginArray();
  for (const LineWeight& row : HottestLines(lines, limit)) {
    json.BeginObject().FieldOrNull("file", row.file).Field("line", row.line);
    json.Field("name", view.functions[row.function].name);
    json.WeightFields("own", row.own);
    json.WeightFields("approximate", row.approximate);
    json.WeightFields("inferred_gc", row.inferred_gc);
    json.FieldOrNull("text", sources.scripts().LineOf(row.file, row.line));
    json.EndObject();
  }
  json.EndArray();
}

void WriteHotLines(const View& view, SourceReader& sources, const LineWeights& lines,
                   const TextStyle& style, Sink& out) {
  using enum TextTable::Layout;
  constexpr size_t kMostShown = 5;
  constexpr double kSmallestShare = 0.01;
  constexpr double kLargeShare = 0.1;
  const auto write_dim = [&](const std::string& text) {
    out.Print("{}\n", style.Paint(ClipEnd(text, style.width), Ink::kDim));
  };
  if (lines.rows.empty()) {
    if (lines.unplaced.amount == 0 || MainCauseOfUnplaced(lines) == NoLine::kNotInFormat) return;
    out.Write('\n');
    write_dim("No hot lines: " + ExplainUnplaced(view, lines));
    return;
  }
  const double unplaced = Share(lines.unplaced, view.total);
  const bool explains = unplaced >= kLargeShare;
  TextTable table({kFixed, kNumber, kNumber, kName});
  table.Add({{"Hot lines", Ink::kBold}, {"own", Ink::kDim}});
  for (const LineWeight& row : HottestLines(lines, kMostShown - (explains ? 1 : 0))) {
    if (Share(row.own, view.total) < kSmallestShare && &row - lines.rows.data() >= 3) break;
    const std::string place = Printable(ShortPlace(row.file, row.line, style.working_folder));
    table.Add({{"  " + ClipStart(place, style.width * 2 / 5 - 2),
                InkOf(CategoryOfFunction(FunctionKind::kJs, row.file))},
               FormatDuration(row.own.amount),
               ShareOfLine(view, row),
               {SnippetOf(view, sources, row), Ink::kDim}});
  }
  if (explains) {
    table.Add({{"  unplaced", Ink::kDim},
               FormatDuration(lines.unplaced.amount),
               FormatWholePercent(unplaced),
               {ExplainUnplaced(view, lines), Ink::kDim}});
  }
  out.Write('\n');
  table.Write(style, out);
}

}  // namespace tickscope::internal

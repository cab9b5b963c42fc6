// The result of `lines`: source lines ranked by their own weight, and what is on no line.

#include <algorithm>

#include "analysis/calls/hot_functions.h"
#include "base/lists.h"
#include "base/text/unicode.h"
#include "present/results/results.h"
#include "present/words/names.h"
#include "present/words/overview.h"
#include "present/words/units.h"
#include "source/script_catalog.h"

namespace tickscope::internal {
namespace {

std::string SnippetOf(const View& view, SourceReader& sources, const LineWeight& row) {
  constexpr uint32_t kFarColumn = 200;
  // If the function starts far into the line, the line's first characters are some other
  // function's.
  if (const SourceFunction& function = view.functions[row.function];
      function.line == row.line && function.column > kFarColumn)
    return fmt::format("(minified; {} starts at column {})", ShortName(function), function.column);
  std::string text(sources.scripts().LineOf(row.file, row.line));
  std::replace(text.begin(), text.end(), '\t', ' ');
  return text;
}

bool IsMostlyApproximate(const LineWeight& row) { return Share(row.approximate, row.own) > 0.5; }

void AddLineFields(const View& view, SourceReader& sources, const LineWeight& line,
                   ResultWriter& row) {
  row.Field("file", cell::OrNull(line.file)).Field("line", line.line);
  row.Field("name", view.functions[line.function].name).Field("own", line.own);
  row.Field("approximate", line.approximate).Field("inferred_gc", line.inferred_gc);
  row.Field("text", cell::OrNull(sources.scripts().LineOf(line.file, line.line)));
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

void WriteLineCaveats(const View& view, const LineWeights& lines, ResultWriter& out) {
  ResultTable table(out, {});
  const auto add = [&](Weight weight, std::string_view what, std::string_view why) {
    if (weight.amount > 0)
      table.Row()
          .WeightAndShare("", "", weight)
          .Cell("", what)
          .Cell("", cell::Text{why}, Ink::kDim);
  };
  add(lines.unplaced, "unplaced", NamesOfUnplaced(view, lines));
  if (lines.unplaced.amount > 0)
    table.Row().Cell("", {}).Cell("", {}).Cell("", {}).Cell(
        "", cell::Text{ExplainUnplaced(view, lines)}, Ink::kDim);
  add(lines.approximate, "approximate", "~ may belong to a later line; `run --all-lines` can help");
  add(lines.inferred_gc, "inferred", "garbage collection, charged to the line that ran before it");
  add(lines.outside_scripts, "outside",
      view.filter.only_app ? "the app was not on the stack" : "no JavaScript was on the stack");
  table.End();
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
      if (AnyOf(view.profile->code,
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
    case NoLine::kBeforeFirstLine:
      return "the script's line offset puts this code before line 1";
  }
  return {};
}

void WriteLines(const View& view, SourceReader& sources, const LineWeights& lines,
                ResultWriter& out) {
  out.Begin(view).Say(DescribeTime(view));
  out.Field("outside_scripts", lines.outside_scripts).Field("inferred_gc", lines.inferred_gc);
  out.Field("unplaced", lines.unplaced).Field("approximate", lines.approximate);
  ResultTable table(out, {.key = "rows"});
  for (const LineWeight& line : table.Limit(lines.rows, 25)) {
    AddLineFields(view, sources, line, table.Row());
    out.WeightAndShare("own", "", line.own, IsMostlyApproximate(line));
    out.Cell("line", cell::Place{line.file, line.line})
        .Cell("function", cell::Name{view.functions[line.function]});
    out.Words(
        "source", [&] { return SnippetOf(view, sources, line); }, Ink::kDim);
  }
  table.End();
  WriteLineCaveats(view, lines, out);
}

void WriteAppLines(const View& view, SourceReader& sources, std::span<const AppLine> lines,
                   ResultWriter& out) {
  ResultTable table(out, {.key = "app_lines", .title = "In your code"});
  for (const AppLine& line : lines) {
    const SourceFunction& function = view.functions[line.function];
    table.Row().Cell("", cell::Place{line.file, line.line != 0 ? line.line : function.line},
                     Ink::kApp);
    out.Field("file", cell::OrNull(line.file)).Field("line", cell::OrNull(line.line));
    out.Field("name", function.name).Column("causes", "charged", line.charged);
    out.Cell("", cell::Percent{line.charged, view.total});
    if (line.callee == kNo<ViewFunctionId>) {
      out.Cell("in", cell::Text{""}).Field("callee", {});
    } else {
      const SourceFunction& callee = view.functions[line.callee];
      const std::string package = IsScripted(callee.kind) ? PackageOf(callee.file) : "";
      out.Words(
          "in",
          [&] {
            return (Share(line.in_callee, line.charged) > kMajorityShare ? "" : "partly ") +
                   NameOrPlace(callee) + (package.empty() ? "" : " (" + package + ")");
          },
          InkOf(callee.category));
      out.Object("callee", {{"name", cell::Name{callee}},
                            {"package", cell::OrNull(package)},
                            {"charged", line.in_callee}});
    }
    out.Quote([&] {
      return line.line != 0 ? SnippetOf(view, sources, {line.file, line.line, line.function})
                            : fmt::format("(somewhere in {})", ShortName(function));
    });
    out.Field("text",
              cell::OrNull(line.line != 0 ? sources.scripts().LineOf(line.file, line.line) : ""));
  }
  table.End();
}

void WriteHotLines(const View& view, SourceReader& sources, const LineWeights& lines,
                   std::span<const AppLine> app_lines, ResultWriter& out) {
  const TextStyle& style = out.style();
  if (lines.rows.empty() && lines.unplaced.amount > 0 &&
      MainCauseOfUnplaced(lines) != NoLine::kNotInFormat)
    out.Paragraph(ClipEnd("No hot lines: " + ExplainUnplaced(view, lines), style.width), Ink::kDim);
  out.Field("unplaced", lines.unplaced).Field("approximate", lines.approximate);
  // Text has five rows at most. If much is unplaced, the last of them says why.
  const bool explains =
      !lines.rows.empty() && Share(lines.unplaced, view.total) >= kLargeUnplacedShare;
  ResultTable table(out, {.key = "lines", .title = "Hot lines"});
  for (size_t i = 0; i < lines.rows.size(); ++i) {
    const LineWeight& line = lines.rows[i];
    AddLineFields(view, sources, line, table.Row());
    const bool was_shown = AnyOf(app_lines, [&](const AppLine& shown) {
      return shown.line == line.line && shown.file == line.file;
    });
    if (was_shown || i >= (explains ? 4U : 5U) ||
        (i >= kFindingsAlwaysShown && Share(line.own, view.total) < kSmallestLineShare))
      continue;
    const std::string place = Printable(ShortPlace(line.file, line.line, style.working_folder));
    out.Cell("", ClipStart(place, style.width * 2 / 5 - 2),
             InkOf(CategoryOfFunction(FunctionKind::kJs, line.file)));
    out.Cell("own", line.own)
        .Cell("", cell::Percent{line.own, view.total, false, IsMostlyApproximate(line)});
    out.Words(
        "", [&] { return SnippetOf(view, sources, line); }, Ink::kDim);
  }
  if (explains) {
    table.Row()
        .Cell("", "unplaced", Ink::kDim)
        .Cell("", lines.unplaced)
        .Cell("", cell::Percent{lines.unplaced, view.total});
    out.Words(
        "", [&] { return ExplainUnplaced(view, lines); }, Ink::kDim);
  }
  table.End();
}

}  // namespace tickscope::internal

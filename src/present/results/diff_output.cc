#include "present/results/diff_output.h"

#include <cmath>

#include "present/results/results.h"
#include "present/words/overview.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

std::string FormatChangeSize(double share) {
  share = std::abs(share);
  return share < 0.0995 ? FormatPercent(share) : FormatWholePercent(share);
}

std::string DescribeRuns(const DiffSide& side, std::string_view when) {
  std::string text = fmt::format("{} {}", FormatCount(side.runs.size(), "run"), when);
  if (side.runs.size() > 1) text += fmt::format(" (spread {})", FormatChangeSize(side.spread));
  return text;
}

void WriteDiffRows(const Diff& diff, ResultWriter& out) {
  // Text lists the functions that changed, and JSON all that have an amount of their own.
  std::vector<const DiffRow*> rows;
  for (const DiffRow& row : diff.rows) {
    if ((out.is_for_people() ? row.change() : row.before + row.after) != 0) rows.push_back(&row);
  }
  if (rows.empty() && diff.change)
    out.Paragraph(fmt::format("Every function {} on both sides.",
                              out.measures_time() ? "took the same time" : "has the same amount"));
  ResultTable table(out, {.key = "rows", .more = ""});
  bool any_in_noise = false;
  for (const DiffRow* row : table.Limit(rows, 15)) {
    const SourceFunction& function = row->function();
    table.Row().Field("name", cell::Name{function});
    any_in_noise |= !row->is_beyond_noise;
    if (out.is_for_people()) {
      const Ink ink = row->is_beyond_noise ? Ink::kBold : Ink::kDim;
      const std::string change =
          (row->change() > 0 ? "+" : "") + out.Format(std::llround(row->change()));
      out.Cell(out.measures_time() ? "own time" : "own", cell::Text{change, cell::Layout::kNumber},
               ink);
      out.Cell("", cell::Text{DescribeChange(row->before, row->after), cell::Layout::kNumber}, ink);
    }
    out.Cell("", row->is_beyond_noise ? "" : "~", Ink::kDim)
        .Field("beyond_noise", row->is_beyond_noise);
    out.Column("before", "before", cell::Mean{row->before})
        .Column("after", "after", cell::Mean{row->after});
    out.Cell("function", cell::Name{function});
    out.Cell("", IsScripted(function.kind) ? cell::Definition{function} : cell::Value(), Ink::kDim);
  }
  table.End();
  std::string footer = any_in_noise ? "~ could be noise." : "";
  if (const std::string more = table.DescribeLeftOut("more row"); !more.empty())
    footer += (footer.empty() ? "" : " ") + more + ".";
  out.Paragraph(footer, Ink::kDim);
}

void AddSideFields(const std::string& when, const DiffSide& side, ResultWriter& out) {
  std::vector<cell::Value> runs;
  std::vector<cell::Value> statuses;
  for (const Amount amount : side.runs)
    runs.emplace_back(out.AmountInJson(static_cast<double>(amount)));
  for (const std::optional<int> status : side.exit_statuses)
    statuses.emplace_back(status ? static_cast<double>(*status) : NAN);
  out.Field(when, cell::Mean{side.mean}).Array(out.AmountKey(when + "_runs"), runs);
  out.Array(when + "_exit_statuses", statuses);
}

void AddChangeFields(const Diff& diff, ResultWriter& out) {
  const Change change = diff.change.value_or(Change{NAN, NAN, NAN, NAN});  // Written as null.
  // The last digits of exp() and its kin differ between processors and C libraries.
  const auto percent = [](double share) { return std::round(share * 1e8) / 1e6; };
  out.Field("change_percent", percent(change.measured))
      .Field("change_low_percent", percent(change.low))
      .Field("change_high_percent", percent(change.high))
      .Field("smallest_detectable_percent", percent(change.smallest_detectable))
      .Field("confidence_percent", 100 * kDiffConfidence)
      .Field("spread_assumed", diff.spread_is_assumed);
}

// A change as a share of the amount before it: "+4.2%", "-51%".
std::string FormatChange(double share) {
  return (share > 0 ? "+" : share < 0 ? "-" : "") + FormatChangeSize(share);
}

}  // namespace

std::string DescribeChange(double before, double after) {
  if (before == 0) return "new";
  return after == 0 ? "gone" : FormatChange((after - before) / before);
}

std::string DescribeAmounts(const Diff& diff, double before, double after) {
  return FormatAmount(std::llround(before), diff.measure.unit) + " -> " +
         FormatAmount(std::llround(after), diff.measure.unit);
}

std::string DescribeVerdict(const Diff& diff) {
  const bool is_time = diff.measure.is_time();
  std::string_view verdict = NameOf(diff.verdict);
  if (!is_time && diff.verdict == DiffVerdict::kFaster) verdict = "less";
  if (!is_time && diff.verdict == DiffVerdict::kSlower) verdict = "more";
  std::string text = fmt::format("{}: {} of {}{}", verdict,
                                 DescribeAmounts(diff, diff.before.mean, diff.after.mean),
                                 diff.is_cpu_time ? "CPU time"
                                 : is_time        ? "busy time"
                                                  : MeasureLabel(diff.measure),
                                 diff.counts_other_threads ? " on all threads" : "");
  text[0] = static_cast<char>(text[0] - 'a' + 'A');
  if (diff.change) text += fmt::format(" ({})", FormatChange(diff.change->measured));
  return text;
}

std::vector<std::string> DescribeEvidence(const Diff& diff) {
  const bool is_time = diff.measure.is_time();
  if (diff.is_withheld)
    return {fmt::format("A run is incomplete, so these {} prove nothing.",
                        is_time ? "times" : "figures")};
  if (!diff.change)
    return {fmt::format("A side {}, so these runs could have shown no change.",
                        is_time ? "has no busy time" : "is empty")};
  const Change& change = *diff.change;
  std::vector<std::string> lines = {
      fmt::format("{}, {}.", DescribeRuns(diff.before, "before"),
                  DescribeRuns(diff.after, "after") + (diff.is_paired ? ", in pairs" : ""))};
  if (diff.spread_is_assumed) {
    const bool single = diff.before.runs.size() == 1 || diff.after.runs.size() == 1;
    lines.push_back(fmt::format(
        "{} little: a spread of at least {} is assumed, and a shared machine's can be 30%.",
        single ? "One run proves" : "Two runs prove", FormatWholePercent(kAssumedSpread)));
    lines.emplace_back("Record five runs a side for a confidence interval.");
  } else {
    lines[0] +=
        fmt::format(" {} confidence interval: {} to {}.", FormatWholePercent(kDiffConfidence),
                    FormatChange(change.low), FormatChange(change.high));
  }
  lines.push_back(fmt::format("The smallest change that these runs could have shown is {} or {}.",
                              FormatChange(change.smallest_detectable),
                              FormatChange(1 / (1 + change.smallest_detectable) - 1)));
  if (diff.verdict == DiffVerdict::kInconclusive && !diff.spread_is_assumed)
    lines.emplace_back("More runs, longer runs or a quieter machine would show a smaller one.");
  return lines;
}

std::string DescribeEvidenceBriefly(const Diff& diff) {
  const std::vector<std::string> lines = DescribeEvidence(diff);
  if (!diff.change || diff.is_withheld) return lines[0];
  return fmt::format("{}{} Smallest change that could show: {}.", lines[0],
                     diff.spread_is_assumed ? " So few runs prove little." : "",
                     FormatChange(diff.change->smallest_detectable));
}

void WriteDiff(const Diff& diff, ResultWriter& out) {
  out.Begin(diff.measure).Field("verdict", NameOf(diff.verdict));
  AddChangeFields(diff, out);
  AddSideFields("before", diff.before, out);
  AddSideFields("after", diff.after, out);
  if (out.measures_time()) out.Field("counts_other_threads", diff.counts_other_threads);
  if (diff.is_paired || diff.is_cpu_time)
    out.Field("paired", diff.is_paired).Field("cpu_time", diff.is_cpu_time);
  out.List("warnings", diff.warnings);
  out.Say(DescribeVerdict(diff), diff.verdict == DiffVerdict::kSlower ? Ink::kWarning : Ink::kBold);
  out.Say("");
  for (const std::string& warning : diff.warnings) out.Say(warning, Ink::kWarning);
  for (const std::string& line : DescribeEvidence(diff)) out.Say(line);
  WriteDiffRows(diff, out);
}

}  // namespace tickscope::internal

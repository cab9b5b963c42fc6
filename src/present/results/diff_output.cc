#include "present/results/diff_output.h"

#include <algorithm>
#include <cmath>

#include "base/text/unicode.h"
#include "present/tables/json_fields.h"
#include "present/tables/text_table.h"
#include "present/words/names.h"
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

std::string DescribeRowChange(const DiffRow& row) {
  if (row.before == 0) return "new";
  return row.after == 0 ? "gone" : FormatChange(row.change() / row.before);
}

void WriteChangedRows(const Diff& diff, size_t limit, const TextStyle& style, Sink& out) {
  using enum TextTable::Layout;
  TextTable table({kNumber, kNumber, kFixed, kNumber, kNumber, kName, kPath});
  table.AddHeader({"own time", "", "", "before", "after", "function"});
  size_t changed = 0;
  bool any_in_noise = false;
  for (const DiffRow& row : diff.rows) {
    if (row.change() == 0 || (++changed > limit && limit != 0)) continue;
    any_in_noise |= !row.is_beyond_noise;
    const Ink ink = row.is_beyond_noise ? Ink::kBold : Ink::kDim;
    table.Add(
        {{(row.change() > 0 ? "+" : "") + FormatMs(row.change()), ink},
         {DescribeRowChange(row), ink},
         {row.is_beyond_noise ? "" : "~", Ink::kDim},
         FormatMs(row.before),
         FormatMs(row.after),
         {ShortName(row.function()), InkOf(row.function().category)},
         {IsScripted(row.function().kind) ? ShortPlace(row.function(), style.working_folder) : "",
          Ink::kDim}});
  }
  if (changed == 0) {
    if (diff.change) out.Write("\nEvery function took the same time on both sides.\n");
    return;
  }
  out.Write('\n');
  table.Write(style, out);
  std::string footer = any_in_noise ? "~ could be noise. " : "";
  if (limit != 0 && changed > limit)
    footer += FormatCount(changed - limit, "more row") + "; --limit 0 shows all. ";
  if (footer.empty()) return;
  footer.pop_back();
  out.Print("\n{}\n", style.Paint(footer, Ink::kDim));
}

void WriteRunsJson(const std::string& when, const DiffSide& side, JsonOutput& json) {
  json.Key(when + "_runs_ms").BeginArray();
  for (const Amount amount : side.runs) json.Value(ToMs(amount));
  json.EndArray().Key(when + "_exit_statuses").BeginArray();
  for (const std::optional<int> status : side.exit_statuses)
    status ? json.Value(*status) : json.Null();
  json.EndArray();
}

void WriteChangeJson(const Diff& diff, JsonOutput& json) {
  const Change unknown{NAN, NAN, NAN, NAN};  // Written as null.
  const Change change = diff.change.value_or(unknown);
  json.Field("change_percent", 100 * change.measured)
      .Field("change_low_percent", 100 * change.low)
      .Field("change_high_percent", 100 * change.high)
      .Field("smallest_detectable_percent", 100 * change.smallest_detectable)
      .Field("confidence_percent", 100 * kDiffConfidence)
      .Field("spread_assumed", diff.spread_is_assumed);
}

}  // namespace

std::string FormatChange(double share) {
  return (share > 0 ? "+" : share < 0 ? "-" : "") + FormatChangeSize(share);
}

std::string FormatMs(double micros) { return FormatDuration(std::llround(micros)); }

std::string DescribeVerdict(const Diff& diff) {
  std::string text =
      fmt::format("{}: {} -> {} of busy time{}", NameOf(diff.verdict), FormatMs(diff.before.mean),
                  FormatMs(diff.after.mean), diff.counts_other_threads ? " on all threads" : "");
  text[0] = static_cast<char>(text[0] - 'a' + 'A');
  if (diff.change) text += fmt::format(" ({})", FormatChange(diff.change->measured));
  return text;
}

std::vector<std::string> DescribeEvidence(const Diff& diff) {
  if (diff.is_withheld) return {"A run is incomplete, so these times prove nothing."};
  if (!diff.change) return {"A side has no busy time, so these runs could have shown no change."};
  const Change& change = *diff.change;
  std::vector<std::string> lines = {fmt::format("{}, {}.", DescribeRuns(diff.before, "before"),
                                                DescribeRuns(diff.after, "after"))};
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

void WriteDiffText(const Diff& diff, size_t limit, const TextStyle& style, Sink& out) {
  const Ink ink = diff.verdict == DiffVerdict::kSlower ? Ink::kWarning : Ink::kBold;
  out.Print("{}\n\n", style.Paint(DescribeVerdict(diff), ink));
  for (const std::string& warning : diff.warnings)
    out.Print("{}\n", style.Paint(Printable(warning), Ink::kWarning));
  for (const std::string& line : DescribeEvidence(diff)) out.Print("{}\n", line);
  WriteChangedRows(diff, limit, style, out);
}

void WriteDiffJson(const Diff& diff, size_t limit, Sink& out) {
  JsonOutput json(out);
  json.Field("verdict", NameOf(diff.verdict))
      .Field("before_ms", diff.before.mean / 1000)
      .Field("after_ms", diff.after.mean / 1000);
  WriteChangeJson(diff, json);
  WriteRunsJson("before", diff.before, json);
  WriteRunsJson("after", diff.after, json);
  json.Field("counts_other_threads", diff.counts_other_threads).Key("warnings").BeginArray();
  for (const std::string& warning : diff.warnings) json.Value(warning);
  json.EndArray();
  json.Key("rows").BeginArray();
  size_t written = 0;
  for (const DiffRow& row : diff.rows) {
    if (row.before + row.after == 0 || (limit != 0 && written++ == limit)) break;
    json.BeginObject();
    json.FunctionFields(row.function());
    json.Field("before_ms", row.before / 1000)
        .Field("after_ms", row.after / 1000)
        .Field("beyond_noise", row.is_beyond_noise)
        .EndObject();
  }
  json.EndArray();
  json.End();
}

}  // namespace tickscope::internal

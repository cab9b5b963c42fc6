// The result of `deopts`: where optimised code was thrown away, why, and how often.

#include <algorithm>
#include <array>

#include "base/lists.h"
#include "base/text/strings.h"
#include "present/results/results.h"
#include "present/words/overview.h"
#include "present/words/units.h"
#include "view/source_notes.h"

namespace tickscope::internal {
namespace {

// V8's commonest reasons, each known by a part of its text, and what they mean.
constexpr std::array<std::pair<std::string_view, std::string_view>, 10> kDeoptMeanings = {{
    {"wrong map", "an object had a shape that the code had not met; build objects alike"},
    {"no type feedback",
     "a path ran for the first time after optimisation; usual while warming up"},
    {"not a Smi", "a value was no longer a small integer"},
    {"not a heap number", "a value was no longer a number"},
    {"overflow", "arithmetic left the range of small integers"},
    {"lost precision", "integer arithmetic gave a fraction"},
    {"out of bounds", "an index was past the end of an array or string"},
    {"wrong call target", "a call went to another function than before"},
    {"wrong name", "object[key] was used with another key than before"},
    {"change", "a prototype, a field's type or a constant changed after optimisation"},
}};

std::string ShortReason(const DeoptSite& site) {
  std::string_view reason = site.reason;
  if (ConsumePrefix(reason, "Insufficient type feedback"))
    return "no type feedback" + std::string(reason);
  ConsumePrefix(reason, "dependent ");
  return reason.empty() ? "not logged" : std::string(reason);
}

std::string_view ShortKind(std::string_view kind) {
  ConsumePrefix(kind, "deopt-");
  return kind == "dependency-change" ? "change" : kind;
}

uint64_t CountDeopts(std::span<const DeoptSite> sites) {
  uint64_t count = 0;
  for (const DeoptSite& site : sites) count += site.occurrences.size();
  return count;
}

void AddDeoptCount(std::string_view title, const DeoptSite& site, Ink ink, ResultWriter& row) {
  row.Cell(title, cell::Text{FormatCount(site.occurrences.size()) + "x", cell::Layout::kNumber},
           ink);
}

void AddDeoptFields(const DeoptSite& site, ResultWriter& row) {
  const auto [first, last] =
      std::minmax_element(site.occurrences.begin(), site.occurrences.end(),
                          [](const auto& a, const auto& b) { return a.time < b.time; });
  AddSiteFields(site.place, row);
  row.Field("kind", cell::OrNull(site.kind)).Field("reason", cell::OrNull(site.reason));
  row.Field("count", cell::Count{site.occurrences.size()}).Field("own", site.own);
  row.Field("repeated", site.is_repeat_offender()).Field("harmless", site.is_harmless);
  row.Field("inlined_into", cell::OrNull(site.inlined_into ? site.inlined_into->name : ""));
  row.Field("first_ms", cell::Time{first->time}).Field("last_ms", cell::Time{last->time});
}

void WriteDeoptMeanings(std::span<const DeoptSite> sites, ResultWriter& out) {
  ResultTable table(out, {.is_indented = true});
  for (const auto& entry : kDeoptMeanings) {
    const auto has_it = [&](const DeoptSite& site) {
      return Contains(ShortReason(site), entry.first) || ShortKind(site.kind) == entry.first;
    };
    if (AnyOf(sites, has_it))
      table.Row().Cell("", entry.first, Ink::kDim).Cell("", cell::Text{entry.second}, Ink::kDim);
  }
  table.End();
}

}  // namespace

std::string_view Explain(MissingDeopts missing) {
  switch (missing) {
    case MissingDeopts::kLogDeoptFlag:
      return "no deoptimisation is logged; record with `tickscope run --deopts`, or add "
             "--log-deopt to --prof";
    case MissingDeopts::kDetails:
      return "before V8 5.9 (Node 8), a deoptimisation is logged without its place or reason";
    case MissingDeopts::kEngine:
      return "this input holds no deoptimisations; record Node 8 or later, or Deno, with "
             "`tickscope run --deopts`, or with --prof --log-deopt";
    case MissingDeopts::kMerged:
      return kMergedKeepsNoEvents;
    default:
      return "";
  }
}

void AddSiteCells(const SourcePlace& place, ResultWriter& row) {
  row.Cell("function", cell::Name{place.function});
  row.Cell("where", place.line == 0 ? cell::Value(cell::Definition{place.function})
                                    : cell::Place{place.file, place.line, place.column});
}

void AddSiteFields(const SourcePlace& place, ResultWriter& row) {
  row.Field("name", place.function.name).Field("file", cell::OrNull(place.file));
  row.Field("line", cell::OrNull(place.line)).Field("column", cell::OrNull(place.column));
  row.Field("category", NameOf(place.function.category));
}

void WriteDeopts(const View& view, std::span<const DeoptSite> sites, ResultWriter& out) {
  const bool is_recorded = WhatDeoptsLack(view) == MissingDeopts::kNothing;
  out.Begin(view).Field("recorded", is_recorded).Say(DescribeTime(view), Ink::kDim);
  // Harmless sites come last. Text only counts them.
  const auto harmful = sites.first(
      std::count_if(sites.begin(), sites.end(), [](auto& site) { return !site.is_harmless; }));
  const auto offenders = std::count_if(sites.begin(), sites.end(),
                                       [](auto& site) { return site.is_repeat_offender(); });
  out.Paragraph(harmful.empty()
                    ? fmt::format("No deoptimisations{}.", is_recorded ? "" : " are logged")
                    : fmt::format("{}, with {}",
                                  FormatCount(CountDeopts(harmful), "deoptimisation"),
                                  FormatCount(offenders, "repeat offender")));

  ResultTable table(out, {.key = "rows", .more = ""});
  const auto shown = table.Limit(out.is_for_people() ? harmful : sites, 25);
  for (const DeoptSite& site : shown) {
    AddDeoptFields(site, table.Row());
    AddDeoptCount("count", site, site.is_repeat_offender() ? Ink::kWarning : Ink::kPlain, out);
    AddSiteCells(site.place, out.WeightAndShare("own", "", site.own));
    out.Cell("kind", ShortKind(site.kind), Ink::kDim).Words("reason", [&] {
      return ShortReason(site);
    });
  }
  table.End();
  if (!out.is_for_people()) return;
  WriteDeoptMeanings(shown, out);
  out.Paragraph(table.DescribeLeftOut("more row"), Ink::kDim);
  if (const uint64_t exits = CountDeopts(sites.subspan(harmful.size())); exits > 0)
    out.Paragraph(
        "Not counted: " + FormatCount(exits, "harmless exit") + " for on-stack replacement.",
        Ink::kDim);
}

void WriteRepeatedDeopts(const View& view, std::span<const DeoptSite> sites, ResultWriter& out) {
  if (!sites.empty()) {
    out.Heading("Repeated deoptimisations", {});
  } else if (!view.samples.empty() && WhatDeoptsLack(view) == MissingDeopts::kLogDeoptFlag) {
    out.Paragraph("To see deoptimisations, record with `run --deopts` or --log-deopt.", Ink::kDim);
  }
  ResultTable table(out, {.key = "deopts", .is_indented = true});
  for (const DeoptSite& site : sites) {
    AddDeoptFields(site, table.Row());
    AddDeoptCount("", site, Ink::kPlain, out.Cell("", cell::Name{site.place.function}));
    out.Words("", [&] { return ShortReason(site); })
        .Cell("", cell::Place{site.place.file, site.place.line});
  }
  table.End();
}

}  // namespace tickscope::internal

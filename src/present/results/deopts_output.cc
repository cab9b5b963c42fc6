#include "present/results/deopts_output.h"

#include <algorithm>
#include <array>

#include "base/text/strings.h"
#include "present/tables/site_fields.h"
#include "present/tables/text_table.h"
#include "present/words/names.h"
#include "present/words/time_line.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

// A part of V8's commonest reasons, and what each means.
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

std::string ShortKind(std::string_view kind) {
  ConsumePrefix(kind, "deopt-");
  return std::string(kind == "dependency-change" ? "change" : kind);
}

std::span<const DeoptSite> FirstDeoptSites(std::span<const DeoptSite> sites, size_t limit) {
  return limit == 0 ? sites : sites.first(std::min(limit, sites.size()));
}

uint64_t CountDeopts(std::span<const DeoptSite> sites) {
  uint64_t count = 0;
  for (const DeoptSite& site : sites) count += site.occurrences.size();
  return count;
}

void WriteDeoptTable(const View& view, std::span<const DeoptSite> sites, const TextStyle& style,
                     Sink& out) {
  using enum TextTable::Layout;
  TextTable table({kNumber, kNumber, kNumber, kName, kPath, kFixed, kName});
  table.AddHeader({"count", "own", "", "function", "where", "kind", "reason"});
  for (const DeoptSite& site : sites) {
    table.Add({{FormatCount(site.occurrences.size()) + "x",
                site.is_repeat_offender() ? Ink::kWarning : Ink::kPlain},
               FormatDuration(site.own.amount),
               {FormatWholePercent(Share(site.own, view.total)), Ink::kDim},
               {ShortName(site.place.function), InkOf(site.place.function.category)},
               ShortSite(site.place, style),
               {ShortKind(site.kind), Ink::kDim},
               ShortReason(site)});
  }
  out.Write('\n');
  table.Write(style, out);
}

void WriteDeoptMeanings(std::span<const DeoptSite> sites, const TextStyle& style, Sink& out) {
  TextTable table({TextTable::Layout::kFixed, TextTable::Layout::kName});
  bool has_rows = false;
  for (const auto& entry : kDeoptMeanings) {
    const auto has_it = [&](const DeoptSite& site) {
      return Contains(ShortReason(site), entry.first) || ShortKind(site.kind) == entry.first;
    };
    if (std::none_of(sites.begin(), sites.end(), has_it)) continue;
    table.Add({{std::string(entry.first), Ink::kDim}, {std::string(entry.second), Ink::kDim}});
    has_rows = true;
  }
  if (!has_rows) return;
  out.Write('\n');
  table.Write(style, out, 2);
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
    default:
      return "";
  }
}

void WriteDeoptsText(const View& view, std::span<const DeoptSite> sites, size_t limit,
                     const TextStyle& style, Sink& out) {
  out.Print("{}\n\n", style.Paint(DescribeTime(view), Ink::kDim));
  const auto is_harmful = [](const DeoptSite& site) { return !site.is_harmless; };
  const auto harmful = sites.first(std::count_if(sites.begin(), sites.end(), is_harmful));
  const auto shown = FirstDeoptSites(harmful, limit);
  if (harmful.empty()) {
    out.Print("No deoptimisations{}.\n",
              WhatDeoptsLack(view) == MissingDeopts::kNothing ? "" : " are logged");
  } else {
    const auto offenders = std::count_if(
        harmful.begin(), harmful.end(), [](const auto& site) { return site.is_repeat_offender(); });
    out.Print("{}, with {}\n", FormatCount(CountDeopts(harmful), "deoptimisation"),
              FormatCount(offenders, "repeat offender"));
    WriteDeoptTable(view, shown, style, out);
    WriteDeoptMeanings(shown, style, out);
  }
  const auto remark = [&](const std::string& text) {
    out.Print("\n{}\n", style.Paint(text, Ink::kDim));
  };
  if (shown.size() < harmful.size())
    remark(FormatCount(harmful.size() - shown.size(), "more row") + "; --limit 0 shows all");
  if (const uint64_t exits = CountDeopts(sites.subspan(harmful.size())); exits > 0)
    remark("Not counted: " + FormatCount(exits, "harmless exit") + " for on-stack replacement.");
}

void WriteDeoptsJson(const View& view, std::span<const DeoptSite> sites, size_t limit, Sink& out) {
  JsonOutput json(out);
  json.TimeFields(view);
  json.Field("recorded", WhatDeoptsLack(view) == MissingDeopts::kNothing).Key("rows");
  WriteDeoptArray(FirstDeoptSites(sites, limit), json);
  json.End();
}

void WriteRepeatedDeopts(const View& view, std::span<const DeoptSite> sites, const TextStyle& style,
                         Sink& out) {
  using enum TextTable::Layout;
  if (sites.empty()) {
    if (view.samples.empty() || WhatDeoptsLack(view) != MissingDeopts::kLogDeoptFlag) return;
    out.Print("\n{}\n",
              style.Paint("To see deoptimisations, record with `run --deopts` or --log-deopt.",
                          Ink::kDim));
    return;
  }
  TextTable table({kName, kNumber, kName, kPath});
  for (const DeoptSite& site : sites) {
    const SourcePlace& place = site.place;
    table.Add({{ShortName(place.function), InkOf(place.function.category)},
               FormatCount(site.occurrences.size()) + "x",
               ShortReason(site),
               ShortPlace(place.file, place.line, style.working_folder)});
  }
  out.Print("\n{}\n", style.Paint("Repeated deoptimisations", Ink::kBold));
  table.Write(style, out, 2);
}

void WriteDeoptArray(std::span<const DeoptSite> sites, JsonOutput& json) {
  json.BeginArray();
  for (const DeoptSite& site : sites) {
    json.BeginObject();
    WriteSiteFields(site.place, json);
    json.FieldOrNull("kind", site.kind).FieldOrNull("reason", site.reason);
    json.Field("count", site.occurrences.size()).Field("repeated", site.is_repeat_offender());
    json.Field("harmless", site.is_harmless);
    json.FieldOrNull("inlined_into", site.inlined_into ? site.inlined_into->name : "");
    json.WeightFields("own", site.own);
    const auto [first, last] =
        std::minmax_element(site.occurrences.begin(), site.occurrences.end(),
                            [](const auto& a, const auto& b) { return a.time < b.time; });
    json.Field("first_ms", ToMs(first->time)).Field("last_ms", ToMs(last->time)).EndObject();
  }
  json.EndArray();
}

}  // namespace tickscope::internal

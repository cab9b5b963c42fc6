#include "present/results/ics_output.h"

#include <algorithm>

#include "base/text/strings.h"
#include "present/tables/site_fields.h"
#include "present/tables/text_table.h"
#include "present/words/names.h"
#include "present/words/time_line.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

// "load .price", "store [a, b]"
std::string DescribeAccess(const IcSite& site) {
  const std::string_view verb = Contains(site.type, "Load")    ? "load"
                                : Contains(site.type, "Store") ? "store"
                                                               : site.type;
  std::string keys;
  for (std::string_view key : site.keys) keys.append(keys.empty() ? "" : ", ").append(key);
  if (site.type.starts_with("Keyed") || Contains(site.type, "Array"))
    return fmt::format("{} [{}]", verb, keys);
  return fmt::format("{} {}{}", verb, Contains(site.type, "Global") ? "" : ".", keys);
}

std::span<const IcSite> FirstIcSites(std::span<const IcSite> sites, size_t limit) {
  return limit == 0 ? sites : sites.first(std::min(limit, sites.size()));
}

}  // namespace

void WriteIcsText(const View& view, std::span<const IcSite> sites, size_t limit,
                  const TextStyle& style, Sink& out) {
  using enum TextTable::Layout;
  out.Print("{}\n\n", style.Paint(DescribeTime(view), Ink::kDim));
  if (sites.empty()) {
    out.Write(LogsIcs(view) ? "No polymorphic or megamorphic site.\n"
                            : "No inline caches are logged.\n");
    return;
  }
  TextTable table({kNumber, kNumber, kName, kPath, kFixed, kNumber, kName});
  table.AddHeader({"own", "", "function", "where", "state", "misses", "access"});
  const std::span<const IcSite> shown = FirstIcSites(sites, limit);
  for (const IcSite& site : shown) {
    table.Add({FormatDuration(site.own.amount),
               {FormatWholePercent(Share(site.own, view.total)), Ink::kDim},
               {ShortName(site.place.function), InkOf(site.place.function.category)},
               ShortSite(site.place, style),
               {std::string(NameOf(site.state)),
                site.state == IcState::kPolymorphic ? Ink::kPlain : Ink::kWarning},
               FormatCount(site.misses),
               DescribeAccess(site)});
  }
  table.Write(style, out);
  out.Print("\n{}\n", style.Paint("own: the time of the whole function.", Ink::kDim));
  if (shown.size() < sites.size()) {
    out.Print("{}\n", style.Paint(FormatCount(sites.size() - shown.size(), "more site") +
                                      "; --limit 0 shows all",
                                  Ink::kDim));
  }
}

void WriteIcsJson(const View& view, std::span<const IcSite> sites, size_t limit, Sink& out) {
  JsonOutput json(out);
  json.TimeFields(view);
  json.Field("recorded", LogsIcs(view)).Key("rows").BeginArray();
  for (const IcSite& site : FirstIcSites(sites, limit)) {
    json.BeginObject();
    WriteSiteFields(site.place, json);
    json.Field("kind", site.type).Field("state", NameOf(site.state)).Key("keys").BeginArray();
    for (std::string_view key : site.keys) json.Value(key);
    json.EndArray().Field("count", site.misses);
    json.WeightFields("own", site.own);
    json.EndObject();
  }
  json.EndArray();
  json.End();
}

}  // namespace tickscope::internal

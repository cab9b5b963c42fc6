// The result of `ics`: the property accesses whose inline caches met several shapes.

#include "base/text/strings.h"
#include "present/results/results.h"
#include "present/words/overview.h"

namespace tickscope::internal {
namespace {

// What the access does, such as "load .price" or "store [a, b]".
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

}  // namespace

void WriteIcs(const View& view, std::span<const IcSite> sites, ResultWriter& out) {
  out.Begin(view).Field("recorded", LogsIcs(view)).Say(DescribeTime(view), Ink::kDim);
  if (sites.empty())
    out.Paragraph(LogsIcs(view) ? "No polymorphic or megamorphic site."
                                : "No inline caches are logged.");
  ResultTable table(
      out, {.key = "rows", .legend = "own: the time of the whole function.", .more = "more site"});
  for (const IcSite& site : table.Limit(sites, 25)) {
    AddSiteFields(site.place, table.Row());
    AddSiteCells(site.place, out.WeightAndShare("own", "own", site.own));
    out.Column("state", "state", NameOf(site.state),
               site.state == IcState::kPolymorphic ? Ink::kPlain : Ink::kWarning);
    out.Column("misses", "count", cell::Count{site.misses});
    out.Words("access", [&] { return DescribeAccess(site); });
    out.Field("kind", site.type).List("keys", site.keys);
  }
  table.End();
}

}  // namespace tickscope::internal

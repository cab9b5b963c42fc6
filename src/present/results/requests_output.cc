// The result of `requests`, and the summary's sections on routes and on the thread pool.

#include <algorithm>

#include "base/lists.h"
#include "base/text/strings.h"
#include "base/text/unicode.h"
#include "present/results/results.h"
#include "present/words/names.h"
#include "present/words/overview.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

void AddRouteFields(const View& view, const RouteTimes& route, ResultWriter& row) {
  row.Field("route", route.route).Field("requests", route.requests);
  row.Field("p50_ms", cell::Time{route.p50}).Field("p99_ms", cell::Time{route.p99});
  row.Field("busy_ms", cell::Time{route.busy}).Field("waiting_ms", cell::Time{route.waiting});
  row.Field("idle_ms", cell::Time{route.idle}).Field("mostly_waits", route.mostly_waits());
  if (route.hottest == kNo<ViewFunctionId>) {
    for (const std::string_view key : {"name", "file", "line"}) row.Field(key, {});
  } else {
    row.Field("name", cell::Name{view.functions[route.hottest]});
  }
  row.Field("own", route.hottest_own);
  row.Field("waits_in_a_row",
            route.waits_in_a_row ? cell::Value(uint64_t{*route.waits_in_a_row}) : cell::Value());
  if (!route.wait) {
    row.Field("waits_at", {});
    return;
  }
  const SourcePlace& place = route.wait->place;
  row.Object("waits_at", {{"name", place.function.name},
                          {"file", cell::OrNull(place.file)},
                          {"line", cell::OrNull(place.line)},
                          {"in_a_row", uint64_t{route.wait->in_a_row}}});
}

// "waits 12 times in a row"
std::string DescribeWaits(const RouteTimes& route) {
  const uint32_t count = route.waits_in_a_row.value_or(0);
  if (count < 2) return "waits";
  return fmt::format("waits {}{} times in a row", route.may_wait_more ? "at least " : "", count);
}

// Routes often differ only at their ends, so the other columns give way first.
std::string LabelOfRoute(std::string_view route, const ResultWriter& out) {
  return ClipEnd(Printable(route), out.style().width / 3);
}

void AddRouteCells(const View& view, const RouteTimes& route, ResultWriter& row) {
  const auto count = static_cast<Micros>(route.requests);
  row.Cell("route", LabelOfRoute(route.route, row)).Cell("requests", cell::Count{route.requests});
  row.Cell("p50", cell::Time{route.p50}).Cell("p99", cell::Time{route.p99});
  row.Cell("busy", cell::Time{route.busy / count});
  row.Cell("waiting", cell::Time{route.waiting / count});
  if (route.hottest == kNo<ViewFunctionId>) return;
  const SourceFunction& function = view.functions[route.hottest];
  row.Cell("hottest", cell::Name{function}).Cell("", cell::Definition{function}, Ink::kDim);
}

void AddSourceCells(SourceReader& sources, const SourcePlace& place, ResultWriter& row) {
  row.Cell("", cell::Place{place.file, place.line}, Ink::kApp);
  row.Quote([&] { return sources.scripts().LineOf(place.file, place.line); });
}

void WriteRouteWaits(SourceReader& sources, std::span<const RouteTimes> routes, ResultWriter& out) {
  // A request also waits while the thread works for others, and then its own awaits are no cause.
  const auto is_crowded = [](const RouteTimes& route) { return route.idle < route.waiting / 4; };
  const bool has_crowded = AnyOf(
      routes, [&](const RouteTimes& route) { return route.mostly_waits() && is_crowded(route); });
  ResultTable waits(out, {.title = "Mostly waiting",
                          .legend = has_crowded ? "~ The thread was busy with other work for most "
                                                  "of the wait, which may be the cause."
                                                : ""});
  for (const RouteTimes& route : routes) {
    if (!route.mostly_waits()) continue;
    waits.Row().Cell("", LabelOfRoute(route.route, out));
    out.Cell("", DescribeWaits(route) + (is_crowded(route) ? " ~" : ""),
             route.waits_in_a_row > 2U ? Ink::kWarning : Ink::kPlain);
    if (route.wait) AddSourceCells(sources, route.wait->place, out);
  }
  waits.End();
}

void WriteRouteTables(const View& view, SourceReader& sources, std::span<const RouteTimes> routes,
                      ResultTable& table, ResultWriter& out) {
  for (const RouteTimes& route : routes) {
    AddRouteFields(view, route, table.Row());
    AddRouteCells(view, route, out);
  }
  table.End();
  WriteRouteWaits(sources, routes, out);
}

void WriteUnfinishedRequests(const RouteReport& report, ResultWriter& out) {
  if (report.unfinished == 0) return;
  out.Paragraph(fmt::format("Left out: {} that had no response by the end.",
                            FormatCount(report.unfinished, "request")),
                Ink::kDim);
}

constexpr std::string_view kRouteLegend = "busy and waiting are the mean of one request.";

// "PBKDF2REQUEST" is "pbkdf2".
std::string NameOfPoolWork(const PoolCaller& caller) {
  if (caller.is_file_work()) return "fs";
  std::string name(caller.work.substr(0, caller.work.find("REQ")));
  for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return name;
}

}  // namespace

void WriteRequests(const View& view, SourceReader& sources, const RouteReport& report,
                   ResultWriter& out) {
  out.Begin(view).Say(DescribeTime(view));
  out.Field("unfinished", report.unfinished);
  ResultTable table(out, {.key = "rows", .legend = kRouteLegend, .more = "more route"});
  WriteRouteTables(view, sources, table.Limit(report.routes, 25), table, out);
  if (report.routes.empty())
    out.Paragraph(
        "No request ended here. Only those of Node's http and https servers are followed.");
  WriteUnfinishedRequests(report, out);
}

void WriteWhyRoutesWait(SourceReader& sources, const RouteReport& report, ResultWriter& out) {
  WriteRouteWaits(sources, report.routes, out);
  WriteUnfinishedRequests(report, out);
}

void WriteSlowRoutes(const View& view, SourceReader& sources, const RouteReport& report,
                     ResultWriter& out) {
  constexpr size_t kMostRoutesShown = 4;
  ResultTable table(out, {.key = "routes", .title = "Routes", .legend = kRouteLegend});
  WriteRouteTables(view, sources, FirstRows(report.routes, kMostRoutesShown), table, out);
}

void WritePoolUse(SourceReader& sources, const AppFindings& found, ResultWriter& out) {
  if (!found.cpu || !found.cpu->pool) return;
  const CpuUse& cpu = *found.cpu;
  out.Field("pool_full_ms", cell::Time{cpu.pool_full});
  if (!cpu.is_pool_saturated() && !cpu.is_mostly_pool()) return;
  if (cpu.is_pool_saturated()) {
    out.Heading("Thread pool",
                {{fmt::format("   saturated for {}: all {} threads worked, so crypto, "
                              "zlib, fs and DNS calls had to queue",
                              FormatDuration(cpu.pool_full), cpu.pool_threads),
                  Ink::kWarning}});
    if (!found.routes && !cpu.is_pool_sampled)
      out.Say("  In a server, `run --requests` finds the lines that give it work.", Ink::kDim);
  }
  if (found.routes)
    WritePoolCallers(sources, *found.routes, cpu.is_pool_saturated() ? "" : "Thread pool", out);
}

void WritePoolCallers(SourceReader& sources, const RouteReport& routes, std::string_view title,
                      ResultWriter& out) {
  ResultTable table(out, {.key = "pool_callers", .title = title, .is_indented = title.empty()});
  for (const PoolCaller& caller : FirstRows(routes.pool_callers, 2)) {
    table.Row().Column("", "work", NameOfPoolWork(caller));
    out.Column("", "route", cell::Text{caller.route})
        .Field("waiting_ms", cell::Time{caller.waited});
    out.Field("name", caller.place.function.name).Field("file", cell::OrNull(caller.place.file));
    out.Field("line", cell::OrNull(caller.place.line));
    AddSourceCells(sources, caller.place, out);
  }
  table.End();
}

}  // namespace tickscope::internal

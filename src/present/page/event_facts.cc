#include "analysis/jit/deopts.h"
#include "analysis/time/stalls.h"
#include "base/lists.h"
#include "base/text/unicode.h"
#include "present/page/facts.h"
#include "present/results/results.h"
#include "present/results/stalls_output.h"
#include "present/words/names.h"

namespace tickscope::internal {
namespace {

void WritePageStall(const View& view, const Stall& stall, PageIds& ids, JsonWriter& json) {
  json.BeginObject().Field("thread", Index(stall.thread)).Field("start", stall.start);
  json.Field("duration", stall.duration).Field("firstTick", stall.first_tick);
  json.Field("gc", stall.gc.amount).Field("isWait", stall.is_mostly_waiting());
  json.Field("silent", stall.silent).Field("lacksSamples", stall.selected != stall.total);
  json.Field("ownShare", stall.has_known_cause() ? Share(stall.own, stall.total) : 1.0);
  // A part of the stall may be a wait although the whole is not, or the other way round.
  for (const bool is_wait : {false, true}) {
    Stall part = stall;
    part.waiting = is_wait ? stall.total : Weight();
    json.List(is_wait ? "remarksIfWait" : "remarks", RemarksOn(part));
  }
  json.Key("stack").BeginArray();
  for (LocationId location : view.paths.Labels(stall.stack))
    json.Value(ids.FunctionId(view.locations[location].function));
  json.EndArray().EndObject();
}

void WritePageDeoptSite(const DeoptSite& site, int64_t function, PageIds& ids, JsonWriter& json) {
  const SourcePlace& place = site.place;
  json.BeginObject().Field("label", Printable(ShortName(place.function))).Field("fn", function);
  json.Field("category", static_cast<int>(place.function.category));
  json.Field("file", ids.FileId(place.file, true)).Field("line", place.line);
  json.Field("kind", Printable(site.kind)).Field("reason", Printable(site.reason));
  json.Field("isHarmless", site.is_harmless).Field("smallestShare", site.smallest_share());
  json.Key("occurrences").BeginArray();
  for (size_t i = 0; i < site.occurrences.size(); ++i) {
    json.BeginObject().Field("thread", Index(site.occurrences[i].thread));
    json.Field("time", site.occurrences[i].time).Field("isRepeat", IsRepeat(site, i)).EndObject();
  }
  json.EndArray().EndObject();
}

}  // namespace

void WritePageStalls(const View& view, PageIds& ids, PageCaveats& caveats, JsonWriter& json) {
  json.Field("unsampledFunction", ids.FunctionId(view.FunctionIdAt(view.unsampled_path)));
  const std::vector<Stall> stalls = FindStalls(view);
  json.Key("stalls").BeginArray();
  for (const Stall& stall : stalls) WritePageStall(view, stall, ids, json);
  json.EndArray();
  if (AnyOf(stalls, [](const Stall& stall) { return stall.may_be_sliced; }))
    caveats["stalls"].push_back(fmt::format("Maybe many turns: {}.", kSlicedStallCaveat));
  if (AnyOf(stalls, [](const Stall& stall) { return stall.is_notably_silent(); }))
    caveats["stalls"].push_back(fmt::format("Without ticks: {}.", kCausesOfSilence));
}

void WritePageDeopts(const View& view, SourceReader& sources, PageIds& ids, PageCaveats& caveats,
                     JsonWriter& json) {
  const TotalsByFunction totals = SumByFunction(view);
  std::vector<DeoptSite> sites = FindDeopts(view, sources, totals);
  SortBy(sites, IdentityOfSite);
  json.Key("deoptSites").BeginArray();
  for (const DeoptSite& site : sites) {
    const SourceFunctionId id = site.place.function_id;
    const ViewFunctionId row = Index(id) < view.rows_of_functions.size()
                                   ? view.rows_of_functions[id]
                                   : kNo<ViewFunctionId>;
    const bool is_sampled = row != kNo<ViewFunctionId> && totals[row].total.ticks > 0;
    WritePageDeoptSite(site, is_sampled ? ids.FunctionId(row) : -1, ids, json);
  }
  json.EndArray();
  if (const std::string_view why = Explain(WhatDeoptsLack(view));
      !why.empty() && view.measure.is_time())
    caveats["deopts"].push_back(fmt::format("Deoptimisations: {}.", why));
}

}  // namespace tickscope::internal

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "analysis/calls/hot_functions.h"
#include "analysis/calls/top.h"
#include "analysis/jit/deopts.h"
#include "analysis/lines/line_weights.h"
#include "analysis/time/stalls.h"
#include "base/lists.h"
#include "base/text/unicode.h"
#include "present/page/facts.h"
#include "present/results/stalls_output.h"
#include "present/words/names.h"
#include "present/words/overview.h"
#include "source/builtin_names.h"
#include "source/source_reader.h"

namespace tickscope::internal {
namespace {

std::string PageThreadLabel(const Thread& thread, std::string_view working_folder) {
  std::string label = thread.name.empty() ? ShortPath(thread.input, working_folder) : thread.name;
  if (thread.process_id) label = fmt::format("process {}, {}", *thread.process_id, label);
  return Printable(label);
}

void WritePageStall(const View& view, const Stall& stall, PageIds& ids, JsonWriter& json) {
  json.BeginObject().Field("thread", Index(stall.thread)).Field("start", stall.start);
  json.Field("duration", stall.duration).Field("firstTick", stall.first_tick);
  json.Field("gc", stall.gc.amount).Field("isWait", stall.is_mostly_waiting());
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

void WritePageDeoptSite(const View& view, const DeoptSite& site, PageIds& ids, JsonWriter& json) {
  const SourcePlace& place = site.place;
  json.BeginObject().Field("label", Printable(ShortName(place.function)));
  json.Field("fn",
             site.own.ticks > 0 ? ids.FunctionId(view.rows_of_functions[place.function_id]) : -1);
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

// Stores a file's text in pieces of whole lines, so that the viewer can show one line without
// unpacking the whole file.
void WritePageSource(const SourceFile* file, PageBlocks& blocks, JsonWriter& json) {
  constexpr ptrdiff_t kPieceBytes = 128 << 10;
  if (file == nullptr) {
    json.Null();
    return;
  }
  const auto start_of = [&](uint32_t line) { return file->text().data() + file->LineStart(line); };
  json.BeginArray();
  for (uint32_t first = 1, end = 1; first <= file->line_count(); first = end) {
    while (end <= file->line_count() && start_of(end) - start_of(first) < kPieceBytes) ++end;
    json.BeginObject().Field("firstLine", first);
    json.Field("block", blocks.Intern({start_of(first), start_of(end)})).EndObject();
  }
  json.EndArray();
}

// Writes the rows of `top --by file` or `--by package`, and the row of each function.
void WritePageGroups(Grouping grouping, std::string_view working_folder, PageIds& ids,
                     JsonWriter& json) {
  std::map<std::string, size_t> rows;
  std::vector<size_t> row_of_function;
  json.Key(kGroupingNames[Index(grouping)]).BeginObject().Key("rows").BeginArray();
  for (const SourceFunction& function : ids.functions()) {
    const auto [at, is_new] = rows.try_emplace(GroupName(function, grouping), rows.size());
    row_of_function.push_back(at->second);
    if (!is_new) continue;
    const std::string_view file = grouping == Grouping::kFile ? function.file : "";
    json.BeginObject().Field("name", at->first).Field("file", ids.FileId(file, false));
    json.Field("label", Printable(file.empty() ? at->first : ShortPath(file, working_folder)));
    json.Field("place", "").Field("category", static_cast<int>(function.category)).EndObject();
  }
  json.EndArray().List("ofFunction", row_of_function).EndObject();
}

// The position of each function in the order that breaks ties between equal weights.
std::vector<size_t> NameRanksOf(const std::vector<SourceFunction>& functions) {
  std::vector<size_t> order(functions.size());
  std::iota(order.begin(), order.end(), size_t{0});
  SortBy(order, [&](size_t i) { return functions[i]; });
  std::vector<size_t> ranks(order.size());
  for (size_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
  return ranks;
}

}  // namespace

void WritePageRules(const View& view, JsonWriter& json) {
  json.Key("rules").BeginObject().Key("categories").BeginObject();
  for (size_t i = 0; i < kCategoryNames.size(); ++i) json.Field(kCategoryNames[i], i);
  json.EndObject().Field("majorityShare", kMajorityShare);
  json.Field("outstandingShare", kOutstandingShare).Field("alwaysShown", kFindingsAlwaysShown);
  json.Field("smallestFindingShare", kSmallestFindingShare);
  json.Field("smallestLineShare", kSmallestLineShare);
  json.Field("largeUnplacedShare", kLargeUnplacedShare);
  json.Field("tellingShare", kTellingShare).Field("minStall", kDefaultMinStall);
  json.Field("mostSilentTenths", kMostSilentTenths).Field("waitingShare", kWaitingShare);
  json.Field("keepsSilentStalls", !view.filter.drops_samples()).EndObject();
}

void WritePageMeasure(const Measure& measure, JsonWriter& json) {
  json.Key("measure").BeginObject().Field("name", MeasureLabel(measure));
  json.Field("unit", measure.is_time()              ? "micros"
                     : measure.unit == Unit::kBytes ? "bytes"
                                                    : "count");
  json.EndObject();
}

void WritePageThreads(const View& view, std::string_view working_folder, JsonWriter& json) {
  std::set<std::string> engines;
  TimeRange extent{.start = TimeRange().end, .end = TimeRange().start};
  bool has_times = !view.threads.empty();
  json.Key("threads").BeginArray();
  for (const ViewThread& selected : view.threads) {
    const Thread& thread = *selected.row;
    json.BeginObject().Field("id", Index(selected.id));
    json.Field("label", PageThreadLabel(thread, working_folder)).EndObject();
    engines.insert(Printable(EngineLabel(thread)));
    has_times &= thread.has_times || thread.samples.empty();
    if (!thread.has_times) continue;
    extent.start = std::min(extent.start, selected.span.start);
    extent.end = std::max(extent.end, selected.span.end);
  }
  has_times &= extent.start < extent.end;
  json.EndArray().Field("title", Printable(ProgramName(view))).Field("hasTimes", has_times);
  json.Field("start", has_times ? extent.start : 0).Field("end", has_times ? extent.end : 0);
  engines.erase("");
  json.List("engines", engines);
}

void WritePageEvents(const View& view, SourceReader& sources, PageIds& ids, JsonWriter& json) {
  json.Field("unsampledFunction", ids.FunctionId(view.FunctionIdAt(view.unsampled_path)));
  json.Key("stalls").BeginArray();
  for (const Stall& stall : FindStalls(view)) WritePageStall(view, stall, ids, json);
  std::vector<DeoptSite> sites = FindDeopts(view, sources, SumByFunction(view));
  SortBy(sites, IdentityOfSite);
  json.EndArray().Key("deoptSites").BeginArray();
  for (const DeoptSite& site : sites) WritePageDeoptSite(view, site, ids, json);
  json.EndArray();
}

void WritePageFunctionFields(const SourceFunction& function, std::string_view working_folder,
                             JsonWriter& json) {
  json.Field("name", function.name).Field("label", Printable(ShortName(function)));
  json.Field("place", Printable(ShortPlace(function, working_folder)));
  json.Field("line", function.line).Field("column", function.column);
  json.Field("kind", NameOf(function.kind)).Field("category", static_cast<int>(function.category));
}

void WritePageFunctions(std::string_view working_folder, PageIds& ids, JsonWriter& json) {
  json.Field("hiddenFunction", ids.MarkerId(kHiddenName));
  json.Field("outsideAppFunction", ids.MarkerId(kOutsideAppName)).Key("functions").BeginArray();
  const std::vector<size_t> ranks = NameRanksOf(ids.functions());
  for (size_t id = 0; id < ranks.size(); ++id) {
    const SourceFunction& function = ids.functions()[id];
    WritePageFunctionFields(function, working_folder, json.BeginObject());
    json.Field("file", ids.FileId(function.file, false)).Field("nameRank", ranks[id]);
    // Flags are written only when set, since there can be tens of thousands of functions.
    if (IsScripted(function.kind)) json.Field("isScripted", true);
    if (function.name == kAnonymousName) json.Field("isAnonymous", true);
    if (!JavaScriptSpelling(function).empty()) json.Field("isSpelled", true);
    if (!ExplainsCaller(function)) json.Field("explainsNothing", true);
    json.EndObject();
  }
  json.EndArray().Key("groups").BeginObject();
  for (Grouping grouping : {Grouping::kFile, Grouping::kPackage})
    WritePageGroups(grouping, working_folder, ids, json);
  json.EndObject();
}

void WritePageFiles(SourceReader& sources, const HtmlOptions& options, const PageIds& ids,
                    PageBlocks& blocks, EmbeddedSource& source, JsonWriter& json) {
  json.Key("files").BeginArray();
  for (const auto& [path, has_script] : ids.files()) {
    json.BeginObject().Field("path", path);
    json.Field("label", Printable(ShortPath(path, options.working_folder)));
    const bool is_wanted = options.with_source && has_script && !path.empty();
    const SourceFile* text = is_wanted ? sources.scripts().TextOf(path) : nullptr;
    WritePageSource(text, blocks, json.Key("source"));
    json.Field("fromDisk", text != nullptr && text->origin() == SourceFile::Origin::kDisk);
    json.EndObject();
    if (text == nullptr) continue;
    ++source.files;
    source.bytes += text->text().size();
  }
  json.EndArray();
}

}  // namespace tickscope::internal

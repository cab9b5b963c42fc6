#include <algorithm>
#include <map>
#include <numeric>

#include "analysis/calls/hot_functions.h"
#include "analysis/calls/top.h"
#include "analysis/lines/line_weights.h"
#include "analysis/time/cpu_use.h"
#include "analysis/time/stalls.h"
#include "base/lists.h"
#include "base/text/unicode.h"
#include "present/page/facts.h"
#include "present/results/results.h"
#include "present/results/stalls_output.h"
#include "present/words/names.h"
#include "present/words/overview.h"
#include "source/builtin_names.h"
#include "source/source_reader.h"

namespace tickscope::internal {
namespace {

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
  json.Field("notableSilentTenths", kNotableSilentTenths);
  json.Field("saturatedPoolTime", kSaturatedPoolTime);
  json.Field("keepsSilentStalls", !view.filter.drops_samples()).EndObject();
}

void WritePageMeasure(const View& view, JsonWriter& json) {
  const Measure& measure = view.measure;
  json.Key("measure").BeginObject().Field("name", MeasureLabel(measure));
  json.Field("unit", measure.is_time()              ? "micros"
                     : measure.unit == Unit::kBytes ? "bytes"
                                                    : "count");
  json.Field("timeName", NameOfTotalTime(view.filter)).EndObject();
}

void WritePageCaveats(const View& view, SourceReader& sources, std::string_view working_folder,
                      PageCaveats caveats, JsonWriter& json) {
  if (view.AnyThread([](const Thread& thread) { return thread.has_times; })) {
    for (const ViewThread& thread : view.threads) {
      if (thread.row->has_times || thread.row->samples.empty()) continue;
      caveats["times"] = {
          fmt::format("There is no timeline, because the samples of {} have no times.",
                      Printable(ShortPath(thread.row->input, working_folder)))};
    }
    if (HasSeveralClocks(view)) caveats["times"].emplace_back(kSeveralClocksCaveat);
  }
  if (const LineWeights lines = WeighLines(view, sources); lines.unplaced.amount > 0)
    caveats["lines"] = {ExplainUnplaced(view, lines)};
  json.Key("caveats").BeginObject();
  for (const auto& [topic, sentences] : caveats) json.List(topic, sentences);
  json.EndObject();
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
    if (text != nullptr && source.files.emplace(path, text->text().size()).second)
      source.bytes += text->text().size();
  }
  json.EndArray();
}

}  // namespace tickscope::internal

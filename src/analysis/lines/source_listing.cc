#include "analysis/lines/source_listing.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/lists.h"
#include "base/text/strings.h"
#include "view/sum.h"

namespace tickscope::internal {
namespace {

// Whether the line is outside its function's file, then its file and number. Sorting by this key
// puts the lines of the function's own file first.
using LineKey = std::tuple<bool, std::string_view, uint32_t>;
using FunctionLines = std::map<LineKey, SourceListing::Line>;

// Returns the lines of the wanted functions that appear in the view. Only their weights are set.
std::map<ViewFunctionId, FunctionLines> WeighLinesOfFunctions(const View& view,
                                                              const FunctionChoice& wanted) {
  std::map<ViewFunctionId, FunctionLines> functions;
  std::map<const SourceListing::Line*, uint32_t> groups = {{nullptr, 0}};
  Table<LocationId, SourceListing::Line*> lines;
  Key key;
  for (const Location& location : view.locations) {
    const SourceFunction& function = view.functions[location.function];
    SourceListing::Line* line = nullptr;
    if (IsScripted(function.kind) && wanted(function))
      line = &functions[location.function]
                       [{location.file != function.file, location.file, location.line}];
    lines.Add(line);
    key.groups.Add(groups.emplace(line, groups.size()).first->second);
  }
  key.group_count = groups.size();
  const std::vector<Totals> totals = Sum(view, key);
  // A line's approximate and exact parts are separate locations.
  const auto owned = SumSamples(view, view.locations.size(), [&](const ViewSample& sample) {
    return view.paths.label(view.OwnerOf(sample.path));
  });
  for (LocationId id : view.locations.ids()) {
    if (lines[id] == nullptr) continue;
    lines[id]->own = totals[key.groups[id]].own;
    lines[id]->total = totals[key.groups[id]].total;
    if (view.locations[id].precision == Precision::kApproximate)
      lines[id]->approximate += owned[id];
  }
  return functions;
}

// Guesses the last line of the function that starts on line `first` from the indentation, because
// no profile says where a function ends in its original source.
uint32_t LastLineByIndent(const SourceFile& text, uint32_t first) {
  const size_t indent = text.Line(first).find_first_not_of(" \t");
  uint32_t last = first;
  for (uint32_t number = first + 1; number <= text.line_count(); ++number) {
    const std::string_view line = text.Line(number);
    const size_t start = line.find_first_not_of(" \t");
    if (start == std::string_view::npos) continue;
    const bool is_body = start > indent || line[start] == '{';
    if (!is_body && (last == first || !Contains("})]", line.substr(start, 1)))) break;
    last = number;
    if (!is_body && !Trim(line).ends_with('{')) break;
  }
  return last;
}

// Adds unsampled lines as context: all of a short function, and for a long one its first lines and
// those around each sampled line.
void AddColdLines(const SourceFunction& function, const SourceFile& text, FunctionLines& lines) {
  constexpr uint32_t kLongestWhole = 80;
  constexpr uint32_t kContext = 2;
  std::vector<uint32_t> sampled;
  for (const auto& [key, line] : lines) {
    const auto& [is_elsewhere, file, number] = key;
    if (!is_elsewhere && number <= text.line_count()) sampled.push_back(number);
  }
  if (function.line == 0 || function.line > text.line_count()) return;
  const uint32_t last =
      std::max(LastLineByIndent(text, function.line), sampled.empty() ? 0 : sampled.back());
  const auto add = [&](uint32_t from, uint32_t to) {
    for (uint32_t number = std::max(from, function.line); number <= std::min(to, last); ++number)
      lines.try_emplace({false, function.file, number});
  };
  add(function.line, last - function.line < kLongestWhole ? last : function.line + kContext);
  for (const uint32_t number : sampled) add(number - std::min(number, kContext), number + kContext);
}

void AddLines(const SourceFunction& function, FunctionLines lines, ScriptCatalog& scripts,
              SourceListing& listing) {
  listing.unplaced = lines[{false, function.file, 0}].own;
  std::erase_if(lines, [](const auto& line) {
    return std::get<2>(line.first) == 0 || line.second.total == Weight();
  });
  if (const SourceFile* text = scripts.TextOf(function.file)) {
    AddColdLines(function, *text, lines);
    listing.text_is_from_disk = text->origin() == SourceFile::Origin::kDisk;
  }
  for (auto& [key, line] : lines) {
    std::tie(std::ignore, line.file, line.number) = key;
    const SourceFile* text = scripts.TextOf(line.file);
    if (text != nullptr && line.number <= text->line_count()) line.text = text->Line(line.number);
    listing.lines.push_back(line);
  }
}

}  // namespace

std::vector<SourceListing> ListFunctions(const View& view, ScriptCatalog& scripts,
                                         const FunctionChoice& wanted) {
  std::vector<SourceListing> listings;
  const TotalsByFunction totals = SumByFunction(view);
  for (auto& [id, lines] : WeighLinesOfFunctions(view, wanted)) {
    if (totals[id].total == Weight()) continue;
    listings.push_back({id, totals[id].own, totals[id].total});
    AddLines(view.functions[id], std::move(lines), scripts, listings.back());
  }
  RankBy(
      listings, [](const SourceListing& row) { return std::tie(row.own, row.total); },
      [&](const SourceListing& row) { return view.functions[row.function]; });
  return listings;
}

}  // namespace tickscope::internal

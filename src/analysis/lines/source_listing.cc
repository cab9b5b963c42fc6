#include "analysis/lines/source_listing.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/text/strings.h"
#include "view/places.h"

namespace tickscope::internal {
namespace {

// A total that counts each path once, however often recursion repeats its subject there.
struct PathTotal {
  Weight total;
  PathId last_path = PathTree::kRoot;

  void Add(PathId path, Weight weight) {
    if (std::exchange(last_path, path) != path) total += weight;
  }
};

struct LineTally : PathTotal {
  Weight own;
  Weight approximate;
};

struct FunctionTally : PathTotal {
  Weight own;
  // By whether the line is in another file than the function, then by file and number.
  std::map<std::tuple<bool, std::string_view, uint32_t>, LineTally> lines;
};

std::map<ViewFunctionId, FunctionTally> TallyFunctions(const View& view,
                                                       const FunctionChoice& wanted) {
  std::map<ViewFunctionId, FunctionTally> tallies;
  Table<LocationId, std::pair<FunctionTally*, LineTally*>> slots(view.locations.size());
  for (LocationId id : view.locations.ids()) {
    const Location& location = view.locations[id];
    const ViewFunction& function = view.functions[location.function];
    if (!IsScripted(function.kind) || !wanted(function)) continue;
    FunctionTally& tally = tallies[location.function];
    slots[id] = {&tally,
                 &tally.lines[{location.file != function.file, location.file, location.line}]};
  }
  Table<PathId, Weight> weights(view.paths.size());
  for (const ViewSample& sample : view.samples) weights[sample.path] += sample.weight();
  for (PathId leaf : view.paths.ids()) {
    const Weight weight = weights[leaf];
    if (weight == Weight()) continue;
    const PathId owner = view.OwnerOf(leaf);
    for (PathId path = owner; path != PathTree::kRoot; path = view.paths.parent(path)) {
      const auto [function, line] = slots[view.paths.label(path)];
      if (function == nullptr) continue;
      function->Add(leaf, weight);
      line->Add(leaf, weight);
      if (path != owner) continue;
      function->own += weight;
      line->own += weight;
      if (view.locations[view.paths.label(path)].precision == Precision::kApproximate)
        line->approximate += weight;
    }
  }
  return tallies;
}

// No profile says where an original function ends, but its indentation does.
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

// Adds the lines without samples that make the others readable.
void AddColdLines(const ViewFunction& function, const SourceFile& text, FunctionTally& tally) {
  constexpr uint32_t kLongestWhole = 80;
  constexpr uint32_t kContext = 2;
  std::vector<uint32_t> sampled;
  for (const auto& [key, line] : tally.lines) {
    const auto& [is_elsewhere, file, number] = key;
    if (!is_elsewhere && number <= text.line_count()) sampled.push_back(number);
  }
  if (function.line == 0 || function.line > text.line_count()) return;
  const uint32_t last =
      std::max(LastLineByIndent(text, function.line), sampled.empty() ? 0 : sampled.back());
  const auto add = [&](uint32_t from, uint32_t to) {
    for (uint32_t number = std::max(from, function.line); number <= std::min(to, last); ++number)
      tally.lines.try_emplace({false, function.file, number});
  };
  add(function.line, last - function.line < kLongestWhole ? last : function.line + kContext);
  for (const uint32_t number : sampled) add(number - std::min(number, kContext), number + kContext);
}

SourceListing SourceListingOf(const View& view, ViewFunctionId id, FunctionTally& tally) {
  const ViewFunction& function = view.functions[id];
  SourceListing listing{.function = id, .own = tally.own, .total = tally.total};
  listing.unplaced = tally.lines[{false, function.file, 0}].own;
  std::erase_if(tally.lines, [](const auto& line) {
    return std::get<2>(line.first) == 0 || line.second.total == Weight();
  });
  if (const SourceFile* text = TextOfFile(view, function.file)) {
    AddColdLines(function, *text, tally);
    listing.text_is_from_disk = text->origin() == SourceFile::Origin::kDisk;
  }
  for (const auto& [key, line] : tally.lines) {
    const auto& [is_elsewhere, file, number] = key;
    const SourceFile* text = TextOfFile(view, file);
    const bool has_text = text != nullptr && number <= text->line_count();
    listing.lines.push_back({file, number,
                             has_text ? std::optional(text->Line(number)) : std::nullopt, line.own,
                             line.total, line.approximate});
  }
  return listing;
}

}  // namespace

std::vector<SourceListing> ListFunctions(const View& view, const FunctionChoice& wanted) {
  std::vector<SourceListing> listings;
  for (auto& [id, tally] : TallyFunctions(view, wanted)) {
    if (tally.total != Weight()) listings.push_back(SourceListingOf(view, id, tally));
  }
  std::sort(listings.begin(), listings.end(), [&](const SourceListing& a, const SourceListing& b) {
    if (a.own != b.own || a.total != b.total)
      return std::tie(a.own, a.total) > std::tie(b.own, b.total);
    return NamedBefore(view.functions[a.function], view.functions[b.function]);
  });
  return listings;
}

}  // namespace tickscope::internal

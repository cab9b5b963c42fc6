#include "source/maps/map_start.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "source/maps/map_comment.h"
#include "source/maps/original_name.h"

namespace tickscope::internal {
namespace {

// A compiler writes the sourceMappingURL comment last, so any braces after it close a wrapper.
size_t CountWrapperBraces(const ScriptText& text) {
  const std::string_view url = FindMapUrl(text.bytes(), text.is_escaped());
  if (url.empty()) return 0;
  return std::count(url.data() + url.size(), text.bytes().data() + text.bytes().size(), '}');
}

// Appends the positions near the start of the text at which `braces` braces have just been opened.
void AppendWrapperEnds(ScriptText& text, size_t braces, std::vector<LineColumn>& starts) {
  constexpr uint32_t kMostLines = 8;
  constexpr size_t kMostBytesOfLine = 2000;
  constexpr size_t kMostStarts = 8;
  size_t depth = 0;
  for (uint32_t line = 1; line <= kMostLines; ++line) {
    const std::string units = OneBytePerUnit(text.Line(line, kMostBytesOfLine));
    for (uint32_t i = 0; i < units.size() && starts.size() < kMostStarts; ++i) {
      if (units[i] == '}' && depth > 0) --depth;
      if (units[i] != '{' || ++depth != braces) continue;
      starts.push_back({line, i + 2});
      if (i + 1 == units.size()) starts.push_back({line + 1, 1});
      if (i + 1 < units.size() && units[i + 1] == ' ') starts.push_back({line, i + 3});
    }
  }
}

// How many of the map's first segments fall on the start of a token if its code starts at `start`.
size_t CountSegmentsOnTokens(const SourceMap& map, LineColumn start, ScriptText& text) {
  constexpr size_t kProbes = 200;
  constexpr size_t kMostBytesOfLine = 20'000;
  size_t count = 0;
  uint32_t line = 0;
  std::string units;
  for (const auto& segment : map.segments().first(std::min(kProbes, map.segments().size()))) {
    const LineColumn at = PositionFromStart(start, segment.generated);
    if (std::exchange(line, at.line) != at.line)
      units = OneBytePerUnit(text.Line(line, kMostBytesOfLine));
    if (StartsToken(units, at.column - 1)) ++count;
  }
  return count;
}

LineColumn FindMapStart(const SourceMap& map, LoadedScript& script) {
  // The candidates, with the most credible first. Some loaders also correct the map for their
  // wrapper, so the text's own start is always one of them.
  std::vector<LineColumn> starts;
  if (const auto declared = script.DeclaredEndOfWrapper()) starts.push_back(*declared);
  ScriptText* text = script.text();
  if (const size_t braces = text != nullptr ? CountWrapperBraces(*text) : 0; braces != 0)
    AppendWrapperEnds(*text, braces, starts);
  starts.push_back({1, 1});
  if (text == nullptr || starts.size() == 1) return starts.front();

  std::vector<size_t> scores;
  scores.reserve(starts.size());
  for (const LineColumn start : starts) scores.push_back(CountSegmentsOnTokens(map, start, *text));
  return starts[std::max_element(scores.begin(), scores.end()) - scores.begin()];
}

}  // namespace

void AlignMap(SourceMap& map, LoadedScript& script) {
  map.MoveTo({1, 1});
  map.MoveTo(FindMapStart(map, script));
}

}  // namespace tickscope::internal

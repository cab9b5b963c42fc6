// Judges whether a source map was made for a given text.

#include <utility>

#include "source/maps/source_map.h"

namespace tickscope::internal {
namespace {

// Whether the last segment lies within its line on at least 95% of the mapped lines. Correct maps
// have a few stray segments too, such as one for the line after the last.
bool StaysWithinLines(std::span<const SourceMap::Segment> segments, ScriptText& text) {
  size_t lines = 0;
  size_t overlong = 0;
  for (size_t i = 0; i < segments.size(); ++i) {
    const LineColumn last = segments[i].generated;
    if (i + 1 < segments.size() && segments[i + 1].generated.line == last.line) continue;
    if (segments[i].source == SourceMap::kNone) continue;
    ++lines;
    if (last.column > text.LineLength(last.line).value_or(0) + 2) ++overlong;
  }
  return overlong * 20 <= lines;
}

// Whether segments start at word boundaries, judging by a sample of up to 1000. It fails only if at
// least three, and more than a tenth, start inside a word.
bool StartsAtWords(std::span<const SourceMap::Segment> segments, ScriptText& text) {
  constexpr size_t kProbes = 1000;
  size_t probed = 0;
  size_t within_words = 0;
  uint32_t line = 0;
  std::string units;
  for (size_t i = 1; i < segments.size(); i += segments.size() / kProbes + 1) {
    const LineColumn at = segments[i].generated;
    // Some tools write a segment for every character, which says nothing about the fit.
    if (segments[i - 1].generated == LineColumn{at.line, at.column - 1}) continue;
    if (std::exchange(line, at.line) != at.line) units = OneBytePerUnit(text.Line(line));
    ++probed;
    if (at.column > 1 && at.column <= units.size() && IsWordUnit(units[at.column - 1]) &&
        IsWordUnit(units[at.column - 2])) {
      ++within_words;
    }
  }
  return within_words < 3 || within_words * 10 <= probed;
}

}  // namespace

bool MapFits(const SourceMap& map, ScriptText& text) {
  return StaysWithinLines(map.segments(), text) && StartsAtWords(map.segments(), text);
}

}  // namespace tickscope::internal

#include "source/maps/source_map.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "base/error.h"
#include "base/text/strings.h"
#include "base/text/unicode.h"

namespace tickscope::internal {
namespace {

using Segment = SourceMap::Segment;

constexpr std::array<int8_t, 256> kBase64Digits = [] {
  constexpr std::string_view kAlphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<int8_t, 256> digits{};
  digits.fill(-1);
  for (size_t i = 0; i < kAlphabet.size(); ++i)
    digits[static_cast<uint8_t>(kAlphabet[i])] = static_cast<int8_t>(i);
  digits['-'] = 62;
  digits['_'] = 63;
  return digits;
}();

// Removes a byte-order mark, and the line starting with )]}' that some servers put before a map so
// that no page can run it as a script.
std::string WithoutMapPreamble(std::string json) {
  std::string_view rest = WithoutByteOrderMark(json);
  if (rest.starts_with(")]}")) rest.remove_prefix(std::min(rest.size(), rest.find('\n')));
  json.erase(0, json.size() - rest.size());
  return json;
}

bool GeneratedBefore(const Segment& a, const Segment& b) {
  return std::tie(a.generated.line, a.generated.column) <
         std::tie(b.generated.line, b.generated.column);
}

// The range of `sources_` or `names_` that belongs to one map, or to one section of a map.
struct IndexSpan {
  size_t first = 0;
  size_t count = 0;
};

// Decodes a map's "mappings" string. Semicolons separate lines and commas separate segments. A
// segment is one, four or five base64 VLQ numbers, each relative to its previous value.
class MappingsReader {
 public:
  MappingsReader(std::string_view text, LineColumn start, IndexSpan sources, IndexSpan names)
      : text_(text), line_(start.line), sources_(sources), names_(names) {
    fields_[0] = start.column - 1;
  }

  void AppendTo(std::vector<Segment>& segments) {
    while (at_ < text_.size()) {
      if (text_[at_] == ';') {
        ++line_;
        fields_[0] = 0;
        ++at_;
      } else if (text_[at_] == ',') {
        ++at_;
      } else {
        segments.push_back(TakeSegment());
      }
    }
  }

 private:
  [[noreturn]] void Fail(std::string_view what) const {
    throw Error("{} at character {} of \"mappings\"", what, at_);
  }

  // The standard limits a number to 32 bits with its sign, but allows any count of zero digits.
  int64_t TakeNumber() {
    constexpr int kPastLastBit = 35;
    uint64_t bits = 0;
    for (int shift = 0;; shift = std::min(shift + 5, kPastLastBit)) {
      const int digit = at_ < text_.size() ? Base64Digit(text_[at_++]) : -1;
      if (digit < 0) Fail("an invalid number");
      bits |= static_cast<uint64_t>(digit & 31) << shift;
      if (bits > UINT32_MAX) Fail("too large a number");
      const auto magnitude = static_cast<int64_t>(bits >> 1);
      if (digit < 32) return (bits & 1) != 0 ? -magnitude : magnitude;
    }
  }

  Segment TakeSegment() {
    size_t count = 0;
    for (; at_ < text_.size() && text_[at_] != ',' && text_[at_] != ';'; ++count) {
      if (count == fields_.size()) Fail("a segment of more than five numbers");
      fields_[count] += TakeNumber();
      if (fields_[count] < 0 || fields_[count] > INT32_MAX) Fail("a number out of range");
    }
    if (count == 2 || count == 3) Fail("an incomplete segment");
    if (line_ >= INT32_MAX) Fail("a line out of range");
    const auto field = [&](size_t i) { return static_cast<uint32_t>(fields_[i]); };
    Segment segment{.generated = {static_cast<uint32_t>(line_), field(0) + 1}};
    if (count == 1) return segment;
    if (field(1) >= sources_.count) Fail("a source that is not listed");
    segment.source = static_cast<uint32_t>(sources_.first + field(1));
    segment.original = {field(2) + 1, field(3) + 1};
    // Ignore a name that is not listed: some tools drop the list of names but keep the indexes.
    if (count == 5 && field(4) < names_.count)
      segment.name = static_cast<uint32_t>(names_.first + field(4));
    return segment;
  }

  std::string_view text_;
  size_t at_ = 0;
  int64_t line_;
  std::array<int64_t, 5> fields_{};  // Column, source, original line, original column, name.
  IndexSpan sources_;
  IndexSpan names_;
};

}  // namespace

int Base64Digit(char c) { return kBase64Digits[static_cast<uint8_t>(c)]; }

SourceMap::SourceMap(std::string json, std::string_view name)
    : document_(WithoutMapPreamble(std::move(json)), name) {
  try {
    AddMap(document_.root(), {1, 1}, 0);
  } catch (const Error& error) {
    throw Error("{}: {}", name, error.what());
  }
  if (!std::is_sorted(segments_.begin(), segments_.end(), GeneratedBefore))
    std::stable_sort(segments_.begin(), segments_.end(), GeneratedBefore);
  for (Segment& segment : segments_) {
    if (segment.source != kNone && sources_[segment.source].url.empty()) segment.source = kNone;
  }
}

void SourceMap::AddMap(Json map, LineColumn start, int depth) {
  if (map["version"].Integer() != 3 && map["version"].String() != "3")
    throw Error("not a source map of version 3");
  if (map["sections"].is_array()) {
    AddSections(map["sections"], start, depth);
    return;
  }
  const auto mappings = map["mappings"].String();
  if (!mappings) throw Error("neither \"mappings\" nor \"sections\"");
  const IndexSpan sources{sources_.size(), map["sources"].size()};
  const IndexSpan names{names_.size(), map["names"].size()};
  AddSourcesAndNames(map);
  if (depth == 0) segments_.reserve(mappings->size() / 5);
  MappingsReader(*mappings, start, sources, names).AppendTo(segments_);
}

void SourceMap::AddSections(Json sections, LineColumn start, int depth) {
  constexpr int kDeepest = 16;
  if (depth == kDeepest) throw Error("sections nested too deeply");
  for (size_t i = 0; i < sections.size(); ++i) {
    const int64_t line = sections[i]["offset"]["line"].Integer().value_or(-1);
    const int64_t column = sections[i]["offset"]["column"].Integer().value_or(-1);
    if (line < 0 || column < 0 || line >= int64_t{INT32_MAX} - start.line ||
        column >= int64_t{INT32_MAX} - start.column) {
      throw Error("section {} has no valid offset", i + 1);
    }
    if (!sections[i]["map"].is_object()) throw Error("section {} has no map", i + 1);
    const LineColumn inner{static_cast<uint32_t>(start.line + line),
                           static_cast<uint32_t>((line == 0 ? start.column : 1) + column)};
    segments_.push_back({.generated = inner});  // Ends the last segment of the section before.
    AddMap(sections[i]["map"], inner, depth + 1);
  }
}

void SourceMap::AddSourcesAndNames(Json map) {
  constexpr size_t kLongestRoot = 4096;  // It is copied for each source.
  std::string root(map["sourceRoot"].String().value_or(""));
  if (root.size() > kLongestRoot) throw Error("too long a \"sourceRoot\"");
  if (!root.empty() && !root.ends_with('/')) root += '/';
  const Json urls = map["sources"];
  const Json contents = map["sourcesContent"];
  for (size_t i = 0; i < urls.size(); ++i) {
    const std::string_view url = urls[i].String().value_or("");
    const bool stands_alone = url.empty() || url.starts_with('/') || Contains(url, "://");
    sources_.push_back({(stands_alone ? "" : root) + std::string(url), contents[i].String()});
  }
  const Json names = map["names"];
  for (size_t i = 0; i < names.size(); ++i) names_.push_back(names[i].String().value_or(""));
}

std::span<const Segment> SourceMap::SegmentsOf(uint32_t generated_line) const {
  const auto [first, last] = std::equal_range(
      segments_.begin(), segments_.end(), Segment{.generated = {generated_line}},
      [](const Segment& a, const Segment& b) { return a.generated.line < b.generated.line; });
  return {first, last};
}

const Segment* SourceMap::Find(LineColumn generated) const {
  const auto after = std::upper_bound(segments_.begin(), segments_.end(),
                                      Segment{.generated = generated}, GeneratedBefore);
  if (after == segments_.begin()) return nullptr;
  const Segment& segment = after[-1];
  return segment.generated.line == generated.line && segment.source != kNone ? &segment : nullptr;
}

void SourceMap::MoveTo(LineColumn start) {
  if (start == start_) return;
  for (Segment& segment : segments_) {
    LineColumn& at = segment.generated;
    at = PositionFromStart(start, {at.line - (start_.line - 1),
                                   at.column - (at.line == start_.line ? start_.column - 1 : 0)});
  }
  start_ = start;
}

}  // namespace tickscope::internal

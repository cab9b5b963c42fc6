#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/json_reader.h"
#include "source/script_text.h"

namespace tickscope::internal {

// A source map (ECMA-426), plain or with sections. Lines and columns here count from 1.
class SourceMap {
 public:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Source {
    std::string url;  // Prefixed with the map's sourceRoot, but not yet resolved.
    std::optional<std::string_view> content;
  };

  // Maps a piece of a generated line, from this column up to the next segment, to its original.
  struct Segment {
    LineColumn generated;
    uint32_t source = kNone;  // kNone if the code has no original.
    LineColumn original;
    uint32_t name = kNone;
  };

  // Throws Error if the map is invalid. `name` identifies the map in the message.
  SourceMap(std::string json, std::string_view name);

  std::string_view file() const { return document_.root()["file"].String().value_or(""); }
  const std::vector<Source>& sources() const { return sources_; }
  std::string_view NameOf(const Segment& segment) const {
    return segment.name == kNone ? std::string_view() : names_[segment.name];
  }

  // In the order of the generated code.
  std::span<const Segment> segments() const { return segments_; }
  std::span<const Segment> SegmentsOf(uint32_t generated_line) const;

  // The segment that covers the position. Null if there is none, or it has no original.
  const Segment* Find(LineColumn generated) const;

  // Says where the map's code begins in a larger text, and moves the generated positions there.
  void MoveTo(LineColumn start);
  LineColumn start() const { return start_; }

 private:
  void AddMap(Json map, LineColumn start, int depth);
  void AddSections(Json sections, LineColumn start, int depth);
  void AddSourcesAndNames(Json map);

  JsonDocument document_;
  std::vector<Source> sources_;
  std::vector<std::string_view> names_;
  std::vector<Segment> segments_;
  LineColumn start_{1, 1};
};

// The value of a digit of base64 or its URL-safe variant; -1 for any other character.
int Base64Digit(char c);

// Whether `map` could have been made for `text`. A map holds no checksum, so this is a heuristic: a
// map of other code has segments that start past the ends of lines, or in the middle of words.
// It is defined in map_fit.cc.
bool MapFits(const SourceMap& map, ScriptText& text);

}  // namespace tickscope::internal

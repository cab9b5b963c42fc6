#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "source/script_text.h"
#include "source/source_options.h"

namespace tickscope::internal {

// What a profile says about one script.
struct ScriptFacts {
  // A function's start and end offsets in UTF-16 units, and the line and column that the engine
  // gave for its start. Comparing them with a text shows whether it is the text that the engine
  // ran.
  struct Landmark {
    int64_t start = 0;
    int64_t end = 0;
    LineColumn position;
  };

  std::string_view url;
  std::string_view logged_text;
  bool is_escaped = false;  // Whether `logged_text` still has the escapes of a V8 log.
  std::string_view map_url;
  // Whether the runtime is a Node that wraps modules; see below.
  bool engine_wraps_modules = false;
  // Whether it is one of the runtime's modules. Those are never read from disk, where an unrelated
  // file could have a name such as "fs.js".
  bool is_built_in = false;
  std::vector<Landmark> landmarks;
};

// The text of a script as the engine ran it. It comes from the profile if that holds it, and
// otherwise from the file on disk, provided that the file agrees with the landmarks.
//
// Before version 10.16, Node wrapped each module in a function, which shifts the engine's offsets
// and its columns on line 1. Locate() and Unwrap() remove that shift.
class LoadedScript {
 public:
  // The strings in `facts` must outlive the script.
  LoadedScript(ScriptFacts facts, const SourceOptions& options);

  const ScriptFacts& facts() const { return facts_; }

  // Null if neither the profile nor the disk has the text.
  ScriptText* text() { return text_ ? &*text_ : nullptr; }
  bool is_logged() const { return text_ && !file_; }
  bool has_changed_on_disk() const { return has_changed_on_disk_; }

  // Converts an offset that the engine gave into a line and column of the file. Returns nothing if
  // the text is unknown or the offset lies outside it.
  std::optional<LineColumn> Locate(int64_t script_offset);

  // Converts a line and column that the engine gave into those of the file. Returns nothing for a
  // position inside Node's wrapper. Wrap() is the inverse.
  std::optional<LineColumn> Unwrap(LineColumn position) const;
  LineColumn Wrap(LineColumn position) const {
    return {position.line, position.column + (position.line == 1 ? wrapper_units_ : 0)};
  }

 private:
  void UseLoggedText();
  bool UseFile(std::string file);
  bool AgreesWithLandmarks();

  ScriptFacts facts_;
  std::unique_ptr<std::string> file_;  // `text_` may point into it.
  std::optional<ScriptText> text_;
  uint32_t wrapper_units_ = 0;  // The length of Node's wrapper before the text; 0 if it has none.
  bool has_changed_on_disk_ = false;
};

}  // namespace tickscope::internal

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "source/position_fit.h"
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

  std::string_view url;       // The name under which it is shown.
  std::string_view location;  // Where it was loaded from, which a sourceURL does not change.
  int32_t line_offset = 0;    // As in Script.
  int32_t column_offset = 0;
  std::string_view logged_text;
  bool is_escaped = false;  // Whether `logged_text` still has the escapes of a V8 log.
  std::string_view map_url;
  // Whether the runtime is a Node that wraps modules; see below.
  bool engine_wraps_modules = false;
  bool may_be_denos = false;  // Whether any thread of the profile ran in Deno.
  // Whether it is one of the runtime's modules. Those are never read from disk, where an unrelated
  // file could have a name such as "fs.js".
  bool is_built_in = false;
  std::vector<Landmark> landmarks;
  ProfiledPositions profiled;
};

// The text of a script as the engine ran it. It comes from the profile if that holds it, and
// otherwise from the file on disk, provided that the file agrees with the profile's positions. The
// functions that Jest, and Node before 10.16, wrap around a module are not part of the text.
//
// A position is counted in one of three ways:
// - in the text, as source maps are once they are aligned;
// - by the engine, which also counts the wrapper and adds the script's offsets;
// - as it is shown, which is the position in the text plus the offsets that a stack trace adds.
class LoadedScript {
 public:
  // The strings in `facts` must outlive the script.
  LoadedScript(ScriptFacts facts, const SourceOptions& options);

  const ScriptFacts& facts() const { return facts_; }

  // Null if neither the profile nor the disk has the text.
  ScriptText* text() { return text_ ? &*text_ : nullptr; }
  bool is_logged() const { return text_ && !file_; }
  // Whether the file on disk is not what ran: it was edited since, or was compiled in memory.
  bool differs_from_disk() const { return differs_from_disk_; }

  // Converts an offset that the engine gave into a position in the text. Returns nothing if the
  // text is unknown or the offset lies outside it.
  std::optional<LineColumn> Locate(int64_t script_offset);

  // Converts a line and column that the engine gave into a position in the text. A column of 0
  // stays unknown. Returns nothing for a position before the text.
  std::optional<LineColumn> FromEngine(LineColumn position) const;

  // Converts a position in the text into the one to show. Returns nothing if a negative line offset
  // puts it before the first line.
  std::optional<LineColumn> ToShown(LineColumn position) const;

  // What ToShown() adds to a line.
  int32_t shown_line_offset() const { return shown_line_offset_; }

  // Negative offsets say that the text starts with a wrapper. Returns the position after it.
  std::optional<LineColumn> DeclaredEndOfWrapper() const;

 private:
  bool has_offsets() const { return facts_.line_offset != 0 || facts_.column_offset != 0; }
  void LoadText(const SourceOptions& options);
  void UseLoggedText();
  bool UseFile(std::string file);
  bool AgreesWithLandmarks();

  ScriptFacts facts_;
  std::unique_ptr<std::string> file_;  // `text_` may point into it.
  std::optional<ScriptText> text_;
  uint32_t wrapper_units_ = 0;  // The length of the wrapper before the text; 0 if it has none.
  int32_t shown_line_offset_ = 0;
  int32_t shown_column_offset_ = 0;
  bool differs_from_disk_ = false;
};

}  // namespace tickscope::internal

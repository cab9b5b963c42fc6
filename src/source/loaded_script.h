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
  // A function's extent in UTF-16 units, and the position that the engine gave for its start.
  struct Landmark {
    int64_t start = 0;
    int64_t end = 0;
    LineColumn position;
  };

  std::string_view url;
  std::string_view logged_text;
  bool is_escaped = false;
  std::string_view map_url;
  bool engine_wraps_modules = false;
  bool is_built_in = false;  // An old Node's "fs.js" is not the file of that name on disk.
  std::vector<Landmark> landmarks;
};

// The code that the engine ran: as logged, or else the file on disk if it agrees with the profile.
// Positions that come out are those of the file, without the function that Node wrapped around each
// module before version 10.16.
class LoadedScript {
 public:
  // What `facts` points to must outlive the script.
  LoadedScript(ScriptFacts facts, const SourceOptions& options);

  const ScriptFacts& facts() const { return facts_; }

  // Null if the text cannot be had.
  ScriptText* text() { return text_ ? &*text_ : nullptr; }
  bool is_logged() const { return text_ && !file_; }
  bool has_changed_on_disk() const { return has_changed_on_disk_; }

  std::optional<LineColumn> Locate(int64_t script_offset);

  // The file's position for one that the engine gave. Nothing if it is within the wrapper.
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
  uint32_t wrapper_units_ = 0;
  bool has_changed_on_disk_ = false;
};

}  // namespace tickscope::internal

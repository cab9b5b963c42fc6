#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/notes.h"
#include "base/text/json_reader.h"
#include "model/ids.h"

// The files that the recorder keeps in a run's folder have one JSON value on each line. The first
// line names the format and its version.

namespace tickscope::internal {

struct JsonLinesFormat {
  std::string_view name;
  int64_t version = 1;
};

// Adds lines to such a file. It stays usable if the file is moved, or the way to it is removed.
class JsonLinesWriter {
 public:
  enum class Mode { kCreate, kAppend };

  // Throws Error. kCreate refuses a file that exists.
  JsonLinesWriter(std::string path, Mode mode);
  JsonLinesWriter(const JsonLinesWriter&) = delete;
  JsonLinesWriter& operator=(const JsonLinesWriter&) = delete;
  ~JsonLinesWriter();

  // One write, so that the lines of different processes never mix. Throws Error.
  void Add(std::string_view json);

  // Sets disk space aside, if the file system can, so that a few lines fit even when it is full.
  void Reserve();

 private:
  std::string path_;
  int descriptor_;
};

// Calls `visit` for each line, the header first. Blank lines are passed over, and so is a last line
// that is still being written. Other damaged lines get a note. Returns false, having visited
// nothing, if the text does not start with the format's header. Throws Error for a newer version.
bool ForEachJsonLine(std::string_view text, const JsonLinesFormat& format, const std::string& path,
                     Notes& notes, const std::function<void(Json)>& visit);

// A time or a length of time; nothing unless it is a whole number from 0 to about 30 years.
std::optional<Micros> ReadMicros(Json value);

// The value on one line; nothing if it is not valid JSON.
std::optional<JsonDocument> ParseJsonLine(std::string_view line);

}  // namespace tickscope::internal

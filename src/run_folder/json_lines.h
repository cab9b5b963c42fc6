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

// Calls `visit` for each line, starting with the header. Skips blank lines, and a last line that is
// still being written. Other damaged lines get a note. If the text does not start with the format's
// header, visits nothing and returns false. Throws Error for a newer version.
bool ForEachJsonLine(std::string_view text, const JsonLinesFormat& format, const std::string& path,
                     Notes& notes, const std::function<void(Json)>& visit);

// Reads a time or a duration in microseconds. Returns nothing unless it is a whole number between 0
// and about 30 years.
std::optional<Micros> ReadMicros(Json value);

// The value on one line; nothing if it is not valid JSON.
std::optional<JsonDocument> ParseJsonLine(std::string_view line);

}  // namespace tickscope::internal

#include "run_folder/json_lines.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

bool IsHeaderOf(const JsonLinesFormat& format, Json line, const std::string& path) {
  const int64_t version = line["version"].Integer().value_or(0);
  if (line["format"].String() != format.name || version < 1) return false;
  if (version <= format.version) return true;
  throw Error(
      "{}: the run is stored in version {} of the format, and this tickscope reads version {}; "
      "update tickscope",
      path, version, format.version);
}

}  // namespace

std::optional<Micros> ReadMicros(Json value) {
  const auto number = value.Integer();
  return number >= 0 && number <= kMaxMicros ? number : std::nullopt;
}

std::optional<JsonDocument> ParseJsonLine(std::string_view line) {
  try {
    return JsonDocument(std::string(line), "");
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool ForEachJsonLine(std::string_view text, const JsonLinesFormat& format, const std::string& path,
                     Notes& notes, const std::function<void(Json)>& visit) {
  bool has_header = false;
  for (uint64_t number = 1; !text.empty(); ++number) {
    const size_t size = text.size();
    const std::string_view line = TakeLine(text);
    if (Trim(line).empty()) continue;
    const std::optional<JsonDocument> document = ParseJsonLine(line);
    has_header = has_header || (document && IsHeaderOf(format, document->root(), path));
    if (!has_header) return false;
    if (document) {
      visit(document->root());
    } else if (line.size() < size) {
      notes.Add("damaged-run-line", "skipped a line that is not one whole JSON value",
                {path, number});
    }
  }
  return has_header;
}

}  // namespace tickscope::internal

#pragma once

#include <string>

#include "analysis/lines/line_weights.h"
#include "base/io/sink.h"
#include "present/tables/json_fields.h"
#include "present/tables/style.h"
#include "source/source_reader.h"

namespace tickscope::internal {

// `limit` is the number of rows; 0 means all.
void WriteLinesText(const View& view, SourceReader& sources, const LineWeights& lines, size_t limit,
                    const TextStyle& style, Sink& out);

// Adds the members that describe `lines`, with the rows under `rows_key`.
void WriteLineFields(const View& view, SourceReader& sources, const LineWeights& lines,
                     std::string_view rows_key, size_t limit, JsonOutput& json);

// The summary's section. If no time is on any line, it is one line that says what was missing.
void WriteHotLines(const View& view, SourceReader& sources, const LineWeights& lines,
                   const TextStyle& style, Sink& out);

// Why most of the unplaced time has no line, and what to do about it.
std::string ExplainUnplaced(const View& view, const LineWeights& lines);

}  // namespace tickscope::internal

#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "analysis/time/stalls.h"
#include "base/io/sink.h"
#include "present/tables/json_fields.h"
#include "present/tables/style.h"
#include "source/source_reader.h"

namespace tickscope::internal {

// A few words each on what sets the stall apart, such as "start-up".
std::vector<std::string_view> RemarksOn(const Stall& stall);

// A `limit` of 0 shows all.
void WriteStallsText(const View& view, SourceReader& sources, std::span<const Stall> stalls,
                     Micros min_duration, size_t limit, const TextStyle& style, Sink& out);
void WriteStallsJson(const View& view, std::span<const Stall> stalls, size_t limit, Sink& out);

// The summary's section, one line for each stall, and its array. The text is empty without stalls.
void WriteLongestStalls(const View& view, std::span<const Stall> stalls, const TextStyle& style,
                        Sink& out);
void WriteStallArray(const View& view, std::span<const Stall> stalls, JsonOutput& json);

}  // namespace tickscope::internal

#pragma once

#include <string_view>

#include "analysis/summary.h"
#include "base/io/sink.h"
#include "present/tables/style.h"
#include "source/source_reader.h"

namespace tickscope::internal {

// One screen. `inputs` is how the commands that it suggests should name the profile; may be empty.
void WriteSummaryText(const View& view, SourceReader& sources, const Summary& summary,
                      std::string_view inputs, const TextStyle& style, Sink& out);
void WriteSummaryJson(const View& view, SourceReader& sources, const Summary& summary, Sink& out);

}  // namespace tickscope::internal

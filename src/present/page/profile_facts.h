#pragma once

#include <string_view>

#include "base/text/json_writer.h"
#include "present/page/page.h"
#include "present/page/page_ids.h"
#include "view/view.h"

namespace tickscope::internal {

// Each writes some members of the type Facts in viewer/data/types.js into an open object.

void WritePageRules(const View& view, JsonWriter& json);
void WritePageMeasure(const Measure& measure, JsonWriter& json);
void WritePageThreads(const View& view, std::string_view working_folder, JsonWriter& json);

// Stalls and deoptimisations.
void WritePageEvents(const View& view, SourceReader& sources, PageIds& ids, JsonWriter& json);

// These two come last, since they list what the others have numbered.
void WritePageFunctions(std::string_view working_folder, PageIds& ids, JsonWriter& json);
void WritePageFiles(SourceReader& sources, const HtmlOptions& options, const PageIds& ids,
                    PageBlocks& blocks, EmbeddedSource& source, JsonWriter& json);

// What a function has in common with a row of a comparison.
void WritePageFunctionFields(const SourceFunction& function, std::string_view working_folder,
                             JsonWriter& json);

}  // namespace tickscope::internal

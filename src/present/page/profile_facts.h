#pragma once

#include <string_view>

#include "base/text/json_writer.h"
#include "present/page/page.h"
#include "present/page/page_ids.h"
#include "view/view.h"

namespace tickscope::internal {

// Writes what the page knows of a profile besides its samples. Each function adds some members of
// the type Facts, which viewer/data/types.js describes, to an open JSON object.

void WritePageRules(const View& view, JsonWriter& json);
void WritePageMeasure(const Measure& measure, JsonWriter& json);
void WritePageThreads(const View& view, std::string_view working_folder, JsonWriter& json);

// Writes the stalls and the deoptimisation sites.
void WritePageEvents(const View& view, SourceReader& sources, PageIds& ids, JsonWriter& json);

// Call these two last and in this order, since they list what the others have numbered in `ids`.
void WritePageFunctions(std::string_view working_folder, PageIds& ids, JsonWriter& json);
void WritePageFiles(SourceReader& sources, const HtmlOptions& options, const PageIds& ids,
                    PageBlocks& blocks, EmbeddedSource& source, JsonWriter& json);

// Writes the members that a function and a row of a comparison have in common.
void WritePageFunctionFields(const SourceFunction& function, std::string_view working_folder,
                             JsonWriter& json);

}  // namespace tickscope::internal

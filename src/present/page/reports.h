#pragma once

#include "analysis/app/app_findings.h"
#include "base/text/json_writer.h"
#include "present/page/page.h"
#include "present/page/page_ids.h"

namespace tickscope::internal {

// Writes the member `reports` of the type Facts in viewer/data/types.js: the findings that the
// page cannot work out for a selection, in the words of the commands. Call it after the
// functions have been numbered, since a cell links only to a file that the page has.
void WritePageReports(const View& view, SourceReader& sources, const AppFindings& found,
                      const HtmlOptions& page, const PageIds& ids, JsonWriter& json);

}  // namespace tickscope::internal

#pragma once

#include "analysis/view.h"
#include "render/html/columns.h"
#include "render/html/page_ids.h"

namespace tickscope::internal {

// Adds the view's samples, the paths, locations and lines that they use, and its silences.
void AddSampleColumns(const View& view, PageIds& ids, PageColumns& columns);

}  // namespace tickscope::internal

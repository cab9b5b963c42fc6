#pragma once

#include "present/page/columns.h"
#include "present/page/page_ids.h"
#include "view/view.h"

namespace tickscope::internal {

// Adds the columns that hold the view's samples, the paths, locations and lines that they use, and
// the gaps between samples. viewer/data/profile.js reads them.
void AddSampleColumns(const View& view, PageIds& ids, PageColumns& columns);

}  // namespace tickscope::internal

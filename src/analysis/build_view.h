#pragma once

#include "analysis/filter.h"
#include "analysis/view.h"
#include "base/notes.h"

namespace tickscope::internal {

// The one filter step behind every command: selects samples, maps their frames to locations, and
// applies focus, ignore and hide. The view points into `profile`.
View BuildView(const Profile& profile, const Filter& filter, Detail detail, Notes& notes);

}  // namespace tickscope::internal

#pragma once

#include "base/notes.h"
#include "view/filter.h"
#include "view/view.h"

namespace tickscope::internal {

// The one filter step behind every command: selects samples, maps their frames to locations, and
// applies focus, ignore and hide. The view points into `profile`.
View BuildView(const Profile& profile, const Filter& filter, Detail detail, Notes& notes);

}  // namespace tickscope::internal

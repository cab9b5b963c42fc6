#pragma once

#include <memory>

#include "base/notes.h"
#include "view/view.h"

namespace tickscope::internal {

// Builds the view that a command reads. This is the one place where a filter is applied: it selects
// samples, maps their frames to locations, and applies --focus, --ignore and --hide. `sources` must
// be a reader of the same profile. If it is null, the view uses only the source text and source
// maps that the profile holds.
View BuildView(const Profile& profile, const Filter& filter, Detail detail, Notes& notes,
               std::shared_ptr<SourceReader> sources = nullptr);

}  // namespace tickscope::internal

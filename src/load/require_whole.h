#pragma once

#include <string>

#include "base/notes.h"
#include "model/profile.h"

namespace tickscope::internal {

// Throws Error if the profile is known to lack a part of what was recorded. `notes` are those that
// loading it gave, and `input` names it in the error if they do not.
void RequireWhole(const Profile& profile, const Notes& notes, const std::string& input);

}  // namespace tickscope::internal

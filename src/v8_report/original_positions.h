#pragma once

#include <functional>
#include <string>

#include "base/notes.h"
#include "model/profile.h"
#include "source/source_options.h"

namespace tickscope::internal {

// For outputs that read no view: gives "file:line:column" in the original source for a row of the
// profile's functions, or nothing if no source map moves it.
std::function<std::string(const Function&)> OriginalPositions(const Profile& profile,
                                                              const SourceOptions& options,
                                                              Notes& notes);

}  // namespace tickscope::internal

#pragma once

#include <functional>
#include <string>

#include "base/notes.h"
#include "model/profile.h"
#include "source/source_options.h"

namespace tickscope::internal {

// Returns the function for ReportOptions::original_position. Given a row of `profile.functions`
// (the row itself, not a copy), it returns "file:line:column" in the original source, or an empty
// string if no source map applies. Problems with source maps are added to `notes`.
std::function<std::string(const Function&)> OriginalPositions(const Profile& profile,
                                                              const SourceOptions& options,
                                                              Notes& notes);

}  // namespace tickscope::internal

#pragma once

#include <string_view>

#include "cli/session.h"

namespace tickscope::internal {

// Summarises `view` and prints the summary. It serves both `summary` and `run`. `inputs` is how
// the commands that the summary suggests should name the profile, and may be empty.
void PrintSummary(Session& session, const View& view, std::string_view inputs, Stream stream);

}  // namespace tickscope::internal

#pragma once

#include <string>

#include "base/notes.h"

namespace tickscope::internal {

// Shows a file in $BROWSER, or else in the desktop's browser, and does not wait for that to end.
// Adds a note if it cannot be started.
void OpenInBrowser(const std::string& path, Notes& notes);

}  // namespace tickscope::internal

#pragma once

#include "base/notes.h"
#include "view/view.h"

namespace tickscope::internal {

// For the commands that show when things happened. Throws Error if the view has samples and none
// of its threads has times; notes the threads that will be left out if only some lack them.
void RequireTimes(const View& view, Notes& notes);

}  // namespace tickscope::internal

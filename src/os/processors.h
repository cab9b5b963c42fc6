#pragma once

namespace tickscope::internal {

// How many processors this process may run on.
unsigned AvailableProcessors();

}  // namespace tickscope::internal

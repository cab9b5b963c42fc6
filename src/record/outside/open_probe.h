#pragma once

#include <memory>

#include "probe/process_probe.h"

namespace tickscope::internal {

// Starts reading a running Node. Throws Error, with the process, the cause and the remedies, if
// this user may not or if its V8 is not known. `other_remedy` ends that message.
std::unique_ptr<ProcessProbe> OpenProbe(int64_t process_id, BinaryCache& binaries,
                                        std::string_view other_remedy = "");

}  // namespace tickscope::internal

#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "record/inspector/inspector_flags.h"

// What must hold before a process is touched. These checks only read from /proc.

namespace tickscope::internal {

// Throws Error unless the process is a Node with an inspector, whose ports this user can find and
// reach.
void RequireReachableNode(int64_t process_id);

// The cause and the remedy, if SIGUSR1 would harm this Node, would not open its inspector, or would
// open one that tickscope could not close again.
std::optional<std::string> WhyNotToSignal(int64_t process_id, const InspectorFlags& flags);

}  // namespace tickscope::internal

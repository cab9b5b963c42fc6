#pragma once

#include "probe/native/address_space.h"
#include "probe/stack_cursor.h"

namespace tickscope::internal {

// Moves the cursor from the native function at `place` to its caller. Without a rule it follows the
// frame pointer. Returns false if the caller cannot be found.
bool UnwindNativeFrame(const AddressSpace::Place& place, const std::optional<UnwindRule>& rule,
                       const ProcessImage& process, AddressSpace& space, StackCursor& cursor);

}  // namespace tickscope::internal

#pragma once

#include <optional>
#include <string>

#include "probe/stack_cursor.h"
#include "probe/v8/heap.h"

namespace tickscope::internal {

// The pattern of the regular expression whose compiled `code` the cursor is in. Code does not lead
// to its pattern, so this looks in the nearest frames for an object that holds both.
std::optional<std::string> FindRegExpSource(const Heap& heap, Tagged code,
                                            const StackCursor& cursor);

// The pattern that V8's interpreter of regular expressions was called for. `arguments` is the
// address of the words that a builtin passed on the stack for that call.
std::optional<std::string> FindRegExpArgument(const Heap& heap, uint64_t arguments,
                                              const StackCursor& cursor);

}  // namespace tickscope::internal

#pragma once

#include <string_view>

#include "model/listing.h"

namespace tickscope::internal {

// "Add" for the handler or instruction "Add.Wide". V8's Star0 to Star15 share the handler Star0.
std::string_view V8OpcodeOf(std::string_view name);

// The instructions in the text of a code-disassemble record. Machine code has none.
Listing ParseV8Disassembly(std::string_view escaped_text);

}  // namespace tickscope::internal

#pragma once

#include <string_view>

#include "model/listing.h"

namespace tickscope::internal {

// Reads V8's bytecode listings.

// The opcode that a name stands for: "Add" for the handler or instruction "Add.Wide". V8's Star0 to
// Star15 share the handler Star0.
std::string_view V8OpcodeOf(std::string_view name);

// The instructions in the text of a code-disassemble record. Empty if the text is machine code.
Listing ParseV8Disassembly(std::string_view escaped_text);

}  // namespace tickscope::internal

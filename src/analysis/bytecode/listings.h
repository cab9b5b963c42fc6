#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tickscope::internal {

struct ListedInstruction {
  uint32_t offset = 0;
  uint32_t line = 0;
  int64_t script_offset = -1;  // Only from V8, which gives this in place of a line.
  std::string opcode;          // The same for every operand width.
  std::string text;            // The opcode and its operands.

  bool operator==(const ListedInstruction&) const = default;
};

// By rising offset.
using Listing = std::vector<ListedInstruction>;

// JavaScriptCore's listings, which come apart from its traces, by the hash of their block.
using ListingsByHash = std::map<std::string, Listing, std::less<>>;

// "Add" for the handler or instruction "Add.Wide". V8's Star0 to Star15 share the handler Star0.
std::string_view V8OpcodeOf(std::string_view name);

// The instructions in the text of a code-disassemble record. Machine code has none.
Listing ParseV8Disassembly(std::string_view escaped_text);

}  // namespace tickscope::internal

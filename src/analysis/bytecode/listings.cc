#include "analysis/bytecode/listings.h"

#include <optional>

#include "base/text/strings.h"
#include "model/logged_text.h"

namespace tickscope::internal {
namespace {

// Replaces the "(0x3f0 @ 43)" at the end of a jump by "-> 43", as the address differs in every run.
std::string WithPlainJumpTarget(std::string_view text) {
  const size_t open = text.rfind(" (0x");
  const size_t at = text.rfind(" @ ");
  if (open == std::string_view::npos || at == std::string_view::npos || at < open ||
      !text.ends_with(')'))
    return std::string(text);
  return std::string(text.substr(0, open)) + " -> " +
         std::string(text.substr(at + 3, text.size() - at - 4));
}

// Parses a line of this form, with a script offset, an address, a bytecode offset and bytes:
// "   74 E> 0x3e4 @   14 : 46 1f 03          MulSmi [31], [3]"
std::optional<ListedInstruction> ParseV8Instruction(std::string_view line) {
  std::string_view head = Trim(TakeUntil(line, '@'));
  const auto offset = ParseInteger(Trim(TakeUntil(line, ':')));
  // The bytes before the opcode are in lower case.
  const size_t opcode = line.find_first_not_of("0123456789abcdef ");
  if (!offset || *offset < 0 || *offset > INT32_MAX || opcode == std::string_view::npos)
    return std::nullopt;
  const std::string_view text = Trim(line.substr(opcode));
  return ListedInstruction{.offset = static_cast<uint32_t>(*offset),
                           .script_offset = ParseInteger(TakeUntil(head, ' ')).value_or(-1),
                           .opcode = std::string(V8OpcodeOf(text.substr(0, text.find(' ')))),
                           .text = WithPlainJumpTarget(text)};
}

}  // namespace

std::string_view V8OpcodeOf(std::string_view name) {
  name = name.substr(0, name.find('.'));
  return name.starts_with("Star") && ParseInteger(name.substr(4)) ? "Star0" : name;
}

Listing ParseV8Disassembly(std::string_view escaped_text) {
  Listing listing;
  if (!escaped_text.starts_with("Parameter count")) return listing;
  const std::string text = Unescape(escaped_text);
  for (std::string_view line : Split(text, '\n')) {
    if (line.starts_with("Constant pool")) break;
    auto instruction = ParseV8Instruction(line);
    if (!instruction || (!listing.empty() && instruction->offset <= listing.back().offset))
      continue;
    if (instruction->script_offset < 0 && !listing.empty())
      instruction->script_offset = listing.back().script_offset;
    listing.push_back(std::move(*instruction));
  }
  return listing;
}

}  // namespace tickscope::internal

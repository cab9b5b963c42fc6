#include "import/jsc/listing.h"

#include <optional>

#include "base/text/json_reader.h"
#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

// "[  13] mul                dst:loc7, lhs:loc5". One or two stars mark wide operands.
void AddJscInstruction(std::string_view line, Listing& listing) {
  if (!ConsumePrefix(line, "[")) return;
  const auto offset = ParseInteger(Trim(TakeUntil(line, ']')));
  if (!offset || *offset < 0 || *offset > INT32_MAX || !ConsumePrefix(line, " ")) return;
  if (listing.empty() ? *offset != 0 : *offset <= listing.back().offset) return;
  while (ConsumePrefix(line, "*")) {
  }
  line = Trim(line);
  const std::string opcode(TakeUntil(line, ' '));
  if (opcode.empty()) return;
  listing.push_back({.offset = static_cast<uint32_t>(*offset),
                     .opcode = opcode,
                     .text = line.empty() ? opcode : opcode + " " + std::string(Trim(line))});
}

// "#CmEQLC" from "hot#CmEQLC:[0x7f96b54a4480->0x7f96b5479c80, NoneFunctionCall, 38]: 12
// instructions (...".
std::optional<std::string_view> HashInHeading(std::string_view line) {
  const size_t end = line.rfind(":[0x");
  if (end == std::string_view::npos || !Contains(line.substr(end), " instructions ("))
    return std::nullopt;
  const size_t start = line.rfind('#', end);
  if (start == std::string_view::npos) return std::nullopt;
  return line.substr(start, end - start);
}

size_t ReadJscTextListings(std::string_view text, ListingsByHash& listings) {
  size_t count = 0;
  Listing* listing = nullptr;
  while (!text.empty()) {
    const std::string_view line = TakeUntil(text, '\n');
    if (const auto hash = HashInHeading(line)) {
      listing = &listings[std::string(*hash)];
      listing->clear();
      ++count;
    } else if (listing != nullptr) {
      AddJscInstruction(line, *listing);
    }
  }
  return count;
}

size_t ReadJscJsonListings(Json blocks, ListingsByHash& listings) {
  for (size_t i = 0; i < blocks.size(); ++i) {
    std::string hash = "#";
    hash += blocks[i]["hash"].String().value_or("");
    Listing& listing = listings[hash];
    listing.clear();
    const Json rows = blocks[i]["bytecode"];
    for (size_t row = 0; row < rows.size(); ++row) {
      std::string_view description = rows[row]["description"].String().value_or("");
      AddJscInstruction(TakeUntil(description, '\n'), listing);
    }
  }
  return blocks.size();
}

}  // namespace

size_t ReadJscListings(Input& input, ListingsByHash& listings) {
  std::string text = input.ReadAll();
  const std::string start(Trim(text.substr(0, 64)));
  if (!start.starts_with('{') || !Contains(start, "\"bytecodes\""))
    return ReadJscTextListings(text, listings);
  const JsonDocument document(std::move(text), input.name());
  return ReadJscJsonListings(document.root()["bytecodes"], listings);
}

}  // namespace tickscope::internal

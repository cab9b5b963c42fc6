#include "record/engines/listing_filter.h"

#include <algorithm>

#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

bool IsListedInstruction(std::string_view line) {
  return ConsumePrefix(line, "[") && ParseInteger(Trim(TakeUntil(line, ']'))) &&
         line.starts_with(' ');
}

bool IsListedTableRow(std::string_view line) {
  if (line.starts_with('\t'))
    return Contains(line, " => ") || Contains(line, "{ start: [") || line.starts_with("\t\t\"");
  return line == "      }" || (line.starts_with("  ") && Contains(line, " = "));
}

// A listing prints string constants and switch cases with their line breaks. If `text` ends inside
// such a string, returns the text that will end it.
std::string_view AwaitedAfter(std::string_view text) {
  constexpr std::string_view kStringEnd = ", StructureID: ";
  constexpr std::string_view kCaseEnd = "\" => ";
  const size_t string = text.rfind("Bit:(");
  if (string != std::string_view::npos && !Contains(text.substr(string), kStringEnd))
    return kStringEnd;
  return text.starts_with("\t\t\"") && !Contains(text, kCaseEnd) ? kCaseEnd : "";
}

// Whether the line ends in the heading of a function's listing: "name#hash:[0x...". If so, narrows
// the line to that heading, since it follows at once on any text that the program wrote without a
// line ending. The name is taken to be one word, or else a module's path.
bool NarrowToBlockHeading(std::string_view& line) {
  const size_t address = line.find(":[0x");
  if (address == std::string_view::npos) return false;
  const std::string_view head = line.substr(0, address);
  const size_t space = std::min(head.find(" /"), head.find_last_of(" \t\r"));
  const bool follows_text = space != std::string_view::npos && !line.starts_with('/');
  const std::string_view heading = follows_text ? line.substr(space + 1) : line;
  if (!Contains(heading, " instructions (") || !Contains(heading, "#")) return false;
  line = heading;
  return true;
}

}  // namespace

bool JscListingRecogniser::Diverts(std::string_view& line) {
  const bool is_heading = NarrowToBlockHeading(line);
  if (!awaited_.empty()) {
    if (const size_t end = line.find(awaited_); end != std::string_view::npos)
      awaited_ = AwaitedAfter(line.substr(end));
    return true;
  }
  if (is_heading) {
    part_ = Part::kBetween;
    blanks_left_ = 1;
    return true;
  }
  if (part_ == Part::kOutside || !Continues(line)) {
    part_ = Part::kOutside;
    return false;
  }
  awaited_ = AwaitedAfter(line);
  return true;
}

bool JscListingRecogniser::Continues(std::string_view line) {
  if (line.empty()) {
    part_ = Part::kBetween;
    return blanks_left_-- > 0;
  }
  blanks_left_ = 1;
  if (line.starts_with("bb#") || line.starts_with("Predecessors: [")) {
    part_ = Part::kInstructions;
  } else if (line.starts_with("Successors: [")) {
    part_ = Part::kBetween;
    blanks_left_ = 2;
  } else if (line == "Identifiers:" || line == "Constants:" || line == "Exception Handlers:" ||
             line.ends_with("Switch Jump Tables:")) {
    part_ = Part::kTable;
  } else {
    return part_ == Part::kInstructions ? IsListedInstruction(line)
                                        : part_ == Part::kTable && IsListedTableRow(line);
  }
  return true;
}

bool JscListingRecogniser::MayDivert(std::string_view start) const {
  return part_ == Part::kInstructions || part_ == Part::kTable || Contains(start, ":[0x");
}

}  // namespace tickscope::internal

#include "import/perf_script/perf_lines.h"

#include <algorithm>

#include "base/text/strings.h"
#include "import/common/numbers.h"

namespace tickscope::internal {
namespace {

constexpr std::string_view kPerfSpaces = " \t";

std::string_view TakeFirstWord(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(kPerfSpaces));
  text = Trim(text.substr(word.size()));
  return word;
}

std::string_view LastWordOf(std::string_view text) {
  return text.substr(text.find_last_of(kPerfSpaces) + 1);
}

void DropLastWord(std::string_view& text) {
  text = Trim(text.substr(0, text.size() - LastWordOf(text).size()));
}

// "2433.079067:"
std::optional<Micros> TimeInWord(std::string_view word) {
  if (!word.ends_with(':') || !IsDigit(word.front()) || !Contains(word, ".")) return std::nullopt;
  return TimeFrom(ParseNumber(word.substr(0, word.size() - 1)), 1e6);
}

// Removes "10097/10099 [003] K" from the end of `text`, as far as it is there.
void TakeIds(std::string_view& text, PerfHeading& heading) {
  std::string_view rest = text;
  const std::string_view flags = LastWordOf(rest);
  if (flags.size() <= 2 && flags.find_first_not_of("KUHGg") == std::string_view::npos)
    DropLastWord(rest);
  if (const std::string_view cpu = LastWordOf(rest); cpu.starts_with('[') && cpu.ends_with(']'))
    DropLastWord(rest);
  std::string_view second = LastWordOf(rest);
  const std::optional<int64_t> first = ParseInteger(TakeUntil(second, '/'));
  if (!first || (!second.empty() && !ParseInteger(second))) return;
  heading.thread_id = second.empty() ? first : ParseInteger(second);
  if (!second.empty()) heading.process_id = first;
  DropLastWord(rest);
  text = rest;
}

// Removes " (library)" from the end of `text`. A path can hold parentheses, as " (deleted)" does,
// and so can a C++ symbol.
std::string_view TakeLibrary(std::string_view& text) {
  if (!text.ends_with(')')) return {};
  size_t open = text.size() - 1;
  for (size_t depth = 1; depth > 0;) {
    if (open-- == 0) return {};
    if (text[open] == ')') ++depth;
    if (text[open] == '(') --depth;
  }
  std::string_view library = text.substr(open + 1, text.size() - open - 2);
  const bool is_library = library.find_first_of("/[") == 0 || library == "inlined" ||
                          library.ends_with(".so") || library.ends_with(".map");
  if (!is_library || (open > 0 && text[open - 1] != ' ')) return {};
  text = Trim(text.substr(0, open));
  return library.substr(0, library.rfind(" (deleted)"));
}

}  // namespace

std::optional<PerfFrameLine> ParsePerfFrame(std::string_view line) {
  line = Trim(line);
  if (!ParseHex(TakeFirstWord(line))) return std::nullopt;
  const std::string_view library = TakeLibrary(line);
  if (const size_t plus = line.rfind("+0x");
      plus != std::string_view::npos && ParseHex(line.substr(plus + 1)))
    line = line.substr(0, plus);
  if (library == "inlined") return PerfFrameLine{.symbol = line, .is_inlined = true};
  return PerfFrameLine{line, library};
}

// A command's name can hold spaces, digits and colons, so the line is read outwards from its first
// word that is a time, or else that ends in a colon after an id.
std::optional<PerfHeading> ParsePerfHeading(std::string_view line) {
  line = Trim(line);
  PerfHeading heading;
  std::string_view before = line;
  for (std::string_view rest = line; !rest.empty() && !heading.time;) {
    const std::string_view word = TakeFirstWord(rest);
    heading.time = TimeInWord(word);
    if (!heading.time && (!word.ends_with(':') || !heading.event.empty())) continue;
    before = Trim(line.substr(0, word.data() - line.data()));
    heading.event = heading.time ? "" : word.substr(0, word.size() - 1);
    heading.rest = rest;
  }
  if (heading.time) {
    std::string_view rest = heading.rest;
    std::string_view word = TakeFirstWord(rest);
    // A number here may also be the address of the only frame, but then a symbol follows it.
    const std::string_view next = rest.substr(0, rest.find_first_of(kPerfSpaces));
    if (ParseInteger(word) && (next.empty() || next.ends_with(':') || ParseHex(next))) {
      heading.period = ParseInteger(word);
      heading.rest = rest;
      word = TakeFirstWord(rest);
    }
    if (word.ends_with(':')) {
      heading.event = word.substr(0, word.size() - 1);
      heading.rest = rest;
    }
  } else {
    // Without a time between them, the period follows the ids.
    std::string_view without_last = before;
    DropLastWord(without_last);
    PerfHeading trial;
    TakeIds(without_last, trial);
    if (trial.thread_id && !heading.event.empty())
      heading.period = ParseInteger(LastWordOf(before));
    if (heading.period) DropLastWord(before);
  }
  TakeIds(before, heading);
  heading.command = before;
  if (!heading.time && !heading.thread_id && heading.event.empty()) return std::nullopt;
  return heading;
}

}  // namespace tickscope::internal

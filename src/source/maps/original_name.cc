#include "source/maps/original_name.h"

#include <algorithm>
#include <optional>

#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

bool EndsWithWord(std::string_view text, std::string_view word) {
  return text.ends_with(word) &&
         (text.size() == word.size() || !IsWordUnit(text[text.size() - word.size() - 1]));
}

// Returns the index of `word` if `before`, the text up to a function's parameters, ends in a
// declaration of it, such as "function word", "word = async" or "word: function*".
std::optional<size_t> FindDeclaredWord(std::string_view before, std::string_view word) {
  constexpr int kMostTokens = 12;
  for (int i = 0; i < kMostTokens && !before.empty(); ++i) {
    if (EndsWithWord(before, word)) return before.size() - word.size();
    const size_t length = EndsWithWord(before, "function")                        ? 8
                          : EndsWithWord(before, "async")                         ? 5
                          : Contains(" \t*=:(", before.substr(before.size() - 1)) ? 1
                                                                                  : 0;
    if (length == 0) break;
    before.remove_suffix(length);
  }
  return std::nullopt;
}

// The engine names a constructor after its class. Returns the index of `word` in the nearest "class
// word" or "word=class" before the constructor.
std::optional<size_t> FindClassWord(std::string_view before, std::string_view word) {
  constexpr size_t kReach = 20'000;
  const size_t skipped = before.size() - std::min(before.size(), kReach);
  const std::string_view near = before.substr(skipped);
  for (size_t at = near.rfind("class"); at != std::string_view::npos;
       at = near.substr(0, at).rfind("class")) {
    std::string_view after = near.substr(at + 5);
    if (ConsumePrefix(after, " ") && ConsumePrefix(after, word) &&
        (after.starts_with('{') || after.starts_with(' '))) {
      return skipped + at + 6;
    }
    if (const auto start = FindDeclaredWord(before.substr(0, skipped + at), word)) return start;
  }
  return std::nullopt;
}

// Returns the index on its line of `word`, the last part of the function's name ("total" in
// "Cart.total"). The function's parameters start at `column`.
std::optional<size_t> FindLastWord(std::string_view units, uint32_t column, std::string_view word) {
  const std::string_view before = units.substr(0, column - 1);
  auto found = FindDeclaredWord(before, word);
  if (!found && EndsWithWord(Trim(before), "constructor")) found = FindClassWord(before, word);
  // A class without a constructor is placed at its start.
  if (!found && units.substr(before.size()).starts_with("class " + std::string(word)))
    found = before.size() + 6;
  return found;
}

// Returns the index of `word`, the first part of the name ("Cart" in "Cart.total"), if it begins
// the chain of properties that leads up to index `end`.
std::optional<size_t> FindFirstWord(std::string_view units, size_t end, std::string_view word) {
  size_t start = end;
  while (start > 0 && (IsWordUnit(units[start - 1]) || units[start - 1] == '.')) --start;
  if (!units.substr(start, end - start).starts_with(std::string(word) + ".")) return std::nullopt;
  return start;
}

// The original name of the word at `index` of a generated line. Empty if there is no index, or the
// map gives no name there.
std::string_view NameAt(const SourceMap& map, uint32_t line, std::optional<size_t> index) {
  if (!index) return {};
  const LineColumn at{line, static_cast<uint32_t>(*index + 1)};
  const SourceMap::Segment* segment = map.Find(at);
  return segment != nullptr && segment->generated == at ? map.NameOf(*segment) : "";
}

// Without the text, guesses where `word` starts. Minified code has no spare spaces, so it is at one
// of a few fixed distances before the parameters.
std::optional<size_t> GuessLastWord(const SourceMap& map, LineColumn position,
                                    std::string_view word) {
  for (std::string_view between : {"", "=", "=function"}) {
    const size_t distance = word.size() + between.size();
    if (distance >= position.column) break;
    const size_t index = position.column - 1 - distance;
    if (!NameAt(map, position.line, index).empty()) return index;
  }
  return std::nullopt;
}

}  // namespace

std::string OriginalName(const SourceMap& map, std::string_view name, LineColumn position,
                         std::string_view line_units) {
  // V8 also gives compound names such as "get size" and "Cart.total". Their last part and the part
  // before the first dot are translated separately.
  const size_t last = name.find_last_of(". ") + 1;
  if (last == name.size() || position.column == 0) return std::string(name);
  const std::string word = OneBytePerUnit(name.substr(last));
  const std::optional<size_t> start = line_units.empty()
                                          ? GuessLastWord(map, position, word)
                                          : FindLastWord(line_units, position.column, word);
  const std::string_view original = NameAt(map, position.line, start);
  std::string result(name);
  if (!original.empty()) result.replace(last, std::string::npos, original);
  if (const size_t dot = name.find('.');
      dot != std::string_view::npos && start && !line_units.empty()) {
    const std::string_view owner = NameAt(
        map, position.line, FindFirstWord(line_units, *start, OneBytePerUnit(name.substr(0, dot))));
    if (!owner.empty()) result.replace(0, dot, owner);
  }
  return result;
}

bool StartsToken(std::string_view line_units, size_t index) {
  if (index >= line_units.size() || line_units[index] == ' ') return false;
  return index == 0 || !IsWordUnit(line_units[index]) || !IsWordUnit(line_units[index - 1]);
}

std::string_view NameBeforeParameters(std::string_view line_units, size_t index) {
  if (index >= line_units.size() || line_units[index] != '(') return {};
  size_t start = index;
  while (start > 0 && IsWordUnit(line_units[start - 1]) && line_units[start - 1] != '\x80') --start;
  return line_units.substr(0, start).ends_with("function ")
             ? line_units.substr(start, index - start)
             : "";
}

}  // namespace tickscope::internal

#pragma once

#include <algorithm>
#include <string_view>

#include "base/text/strings.h"

// Cuts a line of a symbol map into words.

namespace tickscope::internal {

// Removes a word, and the blanks on both sides of it, from `line`.
constexpr std::string_view TakeWord(std::string_view& line) {
  constexpr std::string_view kBlanks = " \t";
  line.remove_prefix(std::min(line.find_first_not_of(kBlanks), line.size()));
  const std::string_view word = line.substr(0, line.find_first_of(kBlanks));
  line.remove_prefix(std::min(line.find_first_not_of(kBlanks, word.size()), line.size()));
  return word;
}

}  // namespace tickscope::internal

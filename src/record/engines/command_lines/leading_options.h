#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tickscope::internal {

// `spaced_list` has a space before and after each of its words.
bool IsOneOf(std::string_view word, std::string_view spaced_list);

// The options of a command line up to an operand, which may be a subcommand or the script.
struct LeadingOptions {
  std::vector<std::string> flags;  // A value that was the next word is joined on with "=".
  std::string operand;             // Empty if there is none.
  size_t next = 0;                 // The index of the word after the operand.

  // The value of the last flag that is named in `spaced_list`, which is empty if it was given none.
  std::optional<std::string_view> Find(std::string_view spaced_list) const;
};

// Says whether the word at an index is the value of `option`, the word before it.
using IsOptionValue = std::function<bool(std::string_view option, size_t index)>;

// Reads from index `start`. `is_value` is asked only about words that could also be the operand.
LeadingOptions ReadLeadingOptions(const std::vector<std::string>& words, size_t start,
                                  const IsOptionValue& is_value);

}  // namespace tickscope::internal

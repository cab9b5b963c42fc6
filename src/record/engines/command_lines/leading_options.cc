#include "record/engines/command_lines/leading_options.h"

#include "base/text/strings.h"

namespace tickscope::internal {

bool IsOneOf(std::string_view word, std::string_view spaced_list) {
  return !Contains(word, " ") && Contains(spaced_list, " " + std::string(word) + " ");
}

std::optional<std::string_view> LeadingOptions::Find(std::string_view spaced_list) const {
  std::optional<std::string_view> value;
  for (std::string_view flag : flags) {
    if (IsOneOf(TakeUntil(flag, '='), spaced_list)) value = flag;
  }
  return value;
}

LeadingOptions ReadLeadingOptions(const std::vector<std::string>& words, size_t start,
                                  const IsOptionValue& is_value) {
  // A dash by itself stands for standard input.
  const auto is_option = [&](size_t i) { return words[i].starts_with('-') && words[i] != "-"; };
  LeadingOptions options{.next = start};
  size_t& at = options.next;
  while (at < words.size() && is_option(at)) {
    const std::string& word = words[at++];
    if (word == "--") break;
    std::string& flag = options.flags.emplace_back(word);
    if (at < words.size() && !is_option(at) && !Contains(word, "=") && is_value(word, at))
      flag.append("=").append(words[at++]);
  }
  if (at < words.size()) options.operand = words[at++];
  return options;
}

}  // namespace tickscope::internal

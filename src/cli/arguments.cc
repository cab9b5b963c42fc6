#include "cli/arguments.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

// Edits between two words; swapping two neighbours is one.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      cost[i][j] = i == 0 || j == 0
                       ? i + j
                       : std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                                   cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost[a.size()][b.size()];
}

// Abbreviations are not accepted: each would break when a later option shared its start.
const Option& FindOption(const std::vector<Option>& options, std::string_view spelling) {
  std::vector<std::string_view> names;
  for (const Option& option : options) {
    if (option.name == spelling || option.alias == spelling) return option;
    names.push_back(option.name);
  }
  const std::string_view meant = ClosestSpelling(spelling, names);
  throw UsageError("unknown option {}{}", spelling,
                   meant.empty() ? "" : fmt::format("; did you mean {}?", meant));
}

}  // namespace

Arguments::Arguments(const Command& command, std::span<const std::string> words) {
  const std::vector<Option> options = OptionsOf(command);
  bool only_operands = false;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    if (only_operands || word == "-" || !word.starts_with('-')) {
      items_.push_back({"", words[i]});
      continue;
    }
    if (word == "--") {
      only_operands = true;
      items_.push_back({"--", ""});
      continue;
    }
    std::string_view value = word;
    const Option& option = FindOption(options, TakeUntil(value, '='));
    if (Contains(word, "=")) {
      if (option.value.empty()) throw UsageError("{} takes no value", option.name);
    } else if (option.needs_value()) {
      if (++i == words.size()) throw UsageError("{} needs a value: {}", option.name, option.value);
      value = words[i];
    }
    items_.push_back({option.name, std::string(value)});
  }
}

std::vector<std::string> Arguments::Values(std::string_view name) const {
  std::vector<std::string> values;
  for (const Item& item : items_) {
    if (item.name == name) values.push_back(item.value);
  }
  return values;
}

std::optional<std::string> Arguments::Value(std::string_view name) const {
  std::vector<std::string> values = Values(name);
  if (values.empty()) return std::nullopt;
  return std::move(values.back());
}

std::optional<size_t> Arguments::Count(std::string_view name) const {
  const auto text = Value(name);
  if (!text) return std::nullopt;
  const auto count = ParseInteger(*text);
  if (!count || *count < 0) RejectValue(name, *text, "a whole number, 0 or more");
  return std::min<uint64_t>(*count, SIZE_MAX);
}

std::optional<double> Arguments::Percent(std::string_view name) const {
  const auto text = Value(name);
  if (!text) return std::nullopt;
  const auto percent =
      ParseNumber(std::string_view(*text).substr(0, text->size() - (text->ends_with('%') ? 1 : 0)));
  if (!percent || *percent < 0) RejectValue(name, *text, "a percentage, such as 5%");
  return percent;
}

std::optional<Micros> Arguments::Duration(std::string_view name) const {
  const auto text = Value(name);
  if (!text) return std::nullopt;
  const auto duration = ParseTime(*text);
  if (!duration || *duration < 0) RejectValue(name, *text, "a time, such as 50ms or 1.5s");
  return duration;
}

std::optional<size_t> Arguments::Choice(std::string_view name,
                                        std::span<const std::string_view> choices) const {
  const auto text = Value(name);
  if (!text) return std::nullopt;
  const auto found = std::find(choices.begin(), choices.end(), *text);
  if (found == choices.end()) RejectValue(name, *text, ListChoices(choices));
  return found - choices.begin();
}

std::optional<Micros> ParseTime(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, double>, 6> kUnits = {
      {{"us", 1}, {"ms", 1e3}, {"s", 1e6}, {"m", 6e7}, {"h", 3.6e9}, {"", 1e3}}};
  text = Trim(text);
  const auto& [unit, micros] = *std::find_if(
      kUnits.begin(), kUnits.end(), [&](const auto& known) { return text.ends_with(known.first); });
  const auto number = ParseNumber(Trim(text.substr(0, text.size() - unit.size())));
  if (!number) return std::nullopt;
  return std::llround(std::clamp(*number * micros, -1e18, 1e18));
}

void RejectValue(std::string_view option, std::string_view value, std::string_view expected) {
  throw UsageError("{} cannot be '{}'; give {}", option, value, expected);
}

std::string ListChoices(std::span<const std::string_view> choices) {
  std::string list;
  for (size_t i = 0; i < choices.size(); ++i)
    list.append(i == 0 ? "" : i + 1 == choices.size() ? " or " : ", ").append(choices[i]);
  return list;
}

std::string_view ClosestSpelling(std::string_view word,
                                 std::span<const std::string_view> candidates) {
  std::string_view closest;
  size_t fewest_edits = word.size() > 5 ? 3 : 2;
  for (std::string_view candidate : candidates) {
    const size_t edits =
        word.size() > 2 * candidate.size() ? fewest_edits : EditDistance(word, candidate);
    if (edits < fewest_edits) {
      fewest_edits = edits;
      closest = candidate;
    }
  }
  return closest;
}

}  // namespace tickscope::internal

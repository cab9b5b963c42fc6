#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"
#include "model/ids.h"

namespace tickscope::internal {

// A command line, checked against a command's options. Everything here throws UsageError for a
// value of the wrong form.
class Arguments {
 public:
  // An option by its name, whichever spelling was used; or an operand, whose `name` is empty. The
  // word "--" is kept as an item of that name, and all after it are operands.
  struct Item {
    std::string_view name;
    std::string value;
  };

  Arguments(const Command& command, std::span<const std::string> words);

  const std::vector<Item>& items() const { return items_; }
  std::vector<std::string> Operands() const { return Values(""); }

  bool Has(std::string_view name) const { return Value(name).has_value(); }
  std::optional<std::string> Value(std::string_view name) const;  // The last one given.
  std::vector<std::string> Values(std::string_view name) const;

  std::optional<size_t> Count(std::string_view name) const;
  std::optional<double> Percent(std::string_view name) const;   // "5" and "5%" give 5.
  std::optional<Micros> Duration(std::string_view name) const;  // See ParseTime.

  // The position of the value among `choices`.
  std::optional<size_t> Choice(std::string_view name,
                               std::span<const std::string_view> choices) const;

 private:
  std::vector<Item> items_;
};

// Milliseconds, or a number with the unit us, ms, s, m or h.
std::optional<Micros> ParseTime(std::string_view text);

[[noreturn]] void RejectValue(std::string_view option, std::string_view value,
                              std::string_view expected);

// "a, b or c"
std::string ListChoices(std::span<const std::string_view> choices);

// The candidate that `word` is likely a slip for, or nothing.
std::string_view ClosestSpelling(std::string_view word,
                                 std::span<const std::string_view> candidates);

}  // namespace tickscope::internal

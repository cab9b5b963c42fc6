#include "record/engines/command_lines/engine_help.h"

#include <algorithm>
#include <vector>

#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

// FORCE_COLOR makes an engine colour its help even on a pipe.
std::string WithoutColours(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    plain += TakeUntil(text, '\x1b');
    TakeUntil(text, 'm');
  }
  return plain;
}

}  // namespace

EngineHelp::EngineHelp(std::string_view text) {
  constexpr size_t kIndentOfCommands = 2;
  constexpr size_t kDeepestOption = 6;  // Lines that are indented further are descriptions.
  const std::string plain = WithoutColours(text);
  bool is_among_commands = false;
  for (std::string_view line : Split(plain, '\n')) {
    const size_t indent = line.find_first_not_of(' ');
    if (indent > kDeepestOption) continue;
    line.remove_prefix(indent);
    if (indent == 0) {
      is_among_commands = line.starts_with("Commands:");
    } else if (line.starts_with('-')) {
      AddOptionLine(line);
    } else if (is_among_commands && indent == kIndentOfCommands) {
      commands_.emplace(TakeUntil(line, ' '));
    }
  }
}

// A line starts with all the spellings of one option, and only the last shows the value.
void EngineHelp::AddOptionLine(std::string_view line) {
  std::vector<std::string_view> spellings;
  do {
    spellings.push_back(line.substr(0, line.find_first_of(", =[")));
    line.remove_prefix(spellings.back().size());
  } while (ConsumePrefix(line, ", "));
  if (!line.starts_with('=') && !line.starts_with(" <") && !line.starts_with(" [<")) return;
  for (const std::string_view spelling : spellings) value_options_.emplace(spelling);
}

bool EngineHelp::TakesValue(std::string_view option) const {
  if (option.size() < 2 || option.starts_with("--")) return value_options_.contains(option);
  const std::string_view letters = option.substr(1);
  const auto takes_value = [&](char letter) {
    return value_options_.contains(std::string{'-', letter});
  };
  return std::find_if(letters.begin(), letters.end(), takes_value) == letters.end() - 1;
}

}  // namespace tickscope::internal

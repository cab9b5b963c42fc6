#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tickscope::internal {

class Session;

// The one description of an option, from which parsing, help, the man page and completion follow.
struct Option {
  std::string_view name;   // "--limit"
  std::string_view value;  // "N"; empty for a flag; "[=BOOL]" for a value that may follow "=".
  std::string_view help;
  std::string_view alias;  // Another spelling, such as "-o".

  bool needs_value() const { return !value.empty() && !value.starts_with('['); }
};

struct Example {
  std::string_view command;
  std::string_view purpose;
};

struct Command {
  std::string_view name;
  std::string_view answers;  // One line, for the list of commands.
  std::string_view operands = "[INPUT...]";
  std::string_view description;
  std::vector<Option> options;  // These win over shared options of the same name or alias.
  bool takes_shared_options = true;
  std::vector<Example> examples;
  int (*run)(Session&) = nullptr;  // Returns the exit status.
};

// In the order of the help page. The first is the default.
std::span<const Command> AllCommands();

// Those of every command that reads a profile.
std::span<const Option> SharedOptions();

// The command's own options, then the shared ones that it does not replace.
std::vector<Option> OptionsOf(const Command& command);

// The text of a command's --help, or for null the overview of all commands.
std::string HelpFor(const Command* command);

}  // namespace tickscope::internal

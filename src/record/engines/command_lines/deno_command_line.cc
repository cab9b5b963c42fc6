#include "record/engines/command_lines/deno_command_line.h"

#include <optional>

#include "record/engines/command_lines/engine_help.h"
#include "record/engines/command_lines/leading_options.h"

namespace tickscope::internal {

std::string ScriptOfDeno(const std::vector<std::string>& arguments,
                         const std::function<std::string(std::string_view command)>& ask_help) {
  const auto read_from = [&](size_t start, std::string_view command) {
    std::optional<EngineHelp> help;
    return ReadLeadingOptions(arguments, start, [&](std::string_view option, size_t) {
      // Every subcommand takes this option, and none lists it.
      if (IsOneOf(option, " -L --log-level ")) return true;
      if (!help) help.emplace(ask_help(command));
      return help->TakesValue(option);
    });
  };
  // Without a subcommand, Deno takes the options of `run`.
  const LeadingOptions first = read_from(1, "run");
  const std::string& word = first.operand;
  if (word == "eval") return "[eval]";
  if (IsOneOf(word, " run serve watch x test bench ")) return read_from(first.next, word).operand;
  return word.find_first_of("./:") != std::string::npos ? word : "";
}

}  // namespace tickscope::internal

#include <algorithm>
#include <string>

#include "base/text/strings.h"
#include "cli/command.h"
#include "manual.h"
#include "present/words/names.h"

namespace tickscope::internal {
namespace {

// The words that an option takes, separated by spaces; empty if it has no fixed set.
std::string ChoicesOf(const Option& option) {
  std::string words;
  if (option.name == "--state") {
    for (std::string_view state : kVmStateNames)
      words.append(words.empty() ? "" : " ").append(state);
  } else if (Contains(option.value, "|")) {
    words = option.value;
    std::replace(words.begin(), words.end(), '|', ' ');
  }
  return words;
}

bool TakesPath(const Option& option) {
  return Contains(option.value, "FILE") || Contains(option.value, "DIR") ||
         Contains(option.value, "PATH") || option.name == "--output";
}

bool RunsAProgram(const Command& command) { return Contains(command.operands, "COMMAND"); }

std::vector<Option> OptionsWithHelp(const Command& command) {
  std::vector<Option> options = OptionsOf(command);
  options.push_back({"--help", "", "Describe the command"});
  return options;
}

void WriteBashCase(const Command& command, std::string_view pattern, Sink& out) {
  std::string names;
  out.Print("    {})\n      case $previous in\n", pattern);
  for (const Option& option : OptionsWithHelp(command)) {
    names.append(names.empty() ? "" : " ").append(option.name);
    if (!option.needs_value()) continue;
    out.Print("        {}{}{}) ", option.name, option.alias.empty() ? "" : "|", option.alias);
    if (!TakesPath(option)) out.Print("_tickscope_words {}; ", QuoteForShell(ChoicesOf(option)));
    out.Write("return ;;\n");
  }
  out.Print("      esac\n      options={} ;;\n", QuoteForShell(names));
}

std::string ZshSpec(const Option& option, std::string_view spelling) {
  std::string spec = "*" + std::string(spelling);
  if (option.needs_value() && spelling.starts_with("--")) spec += '=';
  spec += '[';
  for (const char c : option.help) spec.append(Contains("[]\\", {&c, 1}) ? "\\" : "") += c;
  spec += ']';
  if (option.needs_value()) {
    const std::string choices = ChoicesOf(option);
    spec += ":value:" + (TakesPath(option) ? "_files"
                         : choices.empty() ? " "
                                           : "(" + choices + ")");
  }
  return QuoteForShell(spec);
}

void WriteZshCase(const Command& command, std::string_view pattern, Sink& out) {
  out.Print("  {})\n    _arguments -S \\\n", pattern);
  for (const Option& option : OptionsWithHelp(command)) {
    for (std::string_view spelling : {option.name, option.alias}) {
      if (!spelling.empty()) out.Print("      {} \\\n", ZshSpec(option, spelling));
    }
  }
  out.Write("      '*:input:_files' ;;\n");
}

}  // namespace

void WriteBashCompletion(Sink& out) {
  std::string commands;
  std::string launchers;
  for (const Command& command : AllCommands()) {
    commands.append(commands.empty() ? "" : " ").append(command.name);
    if (RunsAProgram(command)) launchers.append(" ").append(command.name);
  }
  out.Print(
      R"sh(# bash completion for tickscope. An empty reply leaves the shell to complete file names.
_tickscope_words() {{
  mapfile -t COMPREPLY < <(compgen -W "$1" -- "$current")
  compopt +o default 2>/dev/null
}}

_tickscope() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} options i
  COMPREPLY=()
  [[ $current == = ]] && current=
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  for ((i = 1; i < COMP_CWORD; i++)); do
    [[ ${{COMP_WORDS[i]}} == -- ]] || continue
    if [[ '{1} ' == *" ${{COMP_WORDS[1]}} "* ]] && ((i + 1 == COMP_CWORD)); then
      mapfile -t COMPREPLY < <(compgen -c -- "$current")
    fi
    return
  done
  if ((COMP_CWORD == 1)) && [[ $current != -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W '{0}' -- "$current")
    return
  fi
  case ${{COMP_WORDS[1]}} in
)sh",
      commands, launchers);
  for (const Command& command : AllCommands().subspan(1)) WriteBashCase(command, command.name, out);
  WriteBashCase(AllCommands().front(), "*", out);
  out.Write(R"sh(  esac
  if [[ $current == -* ]]; then _tickscope_words "$options"; fi
}
complete -o default -F _tickscope tickscope
)sh");
}

void WriteZshCompletion(Sink& out) {
  std::string launchers;
  out.Write("#compdef tickscope\n\nlocal -a subcommands=(\n");
  for (const Command& command : AllCommands()) {
    out.Print("  {}\n", QuoteForShell(fmt::format("{}:{}", command.name, command.answers)));
    if (RunsAProgram(command)) launchers.append(" ").append(command.name);
  }
  out.Print(R"sh()
if (( CURRENT == 2 )) && [[ $PREFIX != -* ]]; then
  _describe command subcommands || _files
  return
fi

local name=$words[2] dashes=$words[(ie)--]
if [[ '{} ' == *" $name "* ]] && (( dashes < CURRENT )); then
  shift $dashes words
  (( CURRENT -= dashes ))
  _normal
  return
fi

case $name in
)sh",
            launchers);
  for (const Command& command : AllCommands().subspan(1)) WriteZshCase(command, command.name, out);
  WriteZshCase(AllCommands().front(), "*", out);
  out.Write("esac\n");
}

}  // namespace tickscope::internal

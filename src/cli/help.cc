#include "cli/help.h"

#include <string>

#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

constexpr size_t kHelpWidth = 100;

// Writes `text` from column `column`, where the line already stands, wrapping back to it.
void WriteWrapped(std::string_view text, size_t column, Sink& out) {
  size_t used = column;
  for (std::string_view word : Split(text, ' ')) {
    if (used > column && used + 1 + word.size() > kHelpWidth) {
      out.Write("\n" + std::string(column, ' '));
      used = column;
    }
    out.Print("{}{}", used > column ? " " : "", word);
    used += word.size() + (used > column ? 1 : 0);
  }
  out.Write('\n');
}

void WriteEntry(std::string_view term, std::string_view meaning, size_t column, Sink& out) {
  out.Print("  {}", term);
  const bool fits = term.size() + 4 <= column;
  out.Print("{}{}", fits ? "" : "\n", std::string(fits ? column - term.size() - 2 : column, ' '));
  WriteWrapped(meaning, column, out);
}

void WriteOptions(std::string_view title, std::span<const Option> options, Sink& out) {
  if (options.empty()) return;
  out.Print("\n{}:\n", title);
  for (const Option& option : options) {
    const std::string term =
        fmt::format("{}{}{}{}{}", option.alias, option.alias.empty() ? "" : ", ", option.name,
                    option.needs_value() ? " " : "", option.value);
    WriteEntry(term, option.help, 26, out);
  }
}

void WriteExamples(std::span<const Example> examples, Sink& out) {
  out.Write("\nExamples:\n");
  for (const Example& example : examples) WriteEntry(example.command, example.purpose, 52, out);
}

}  // namespace

void WriteOverview(Sink& out) {
  out.Write(
      "tickscope shows where a JavaScript program's time went.\n\n"
      "Usage: tickscope [COMMAND] [INPUT...] [OPTIONS]\n\n"
      "An input is a file, a folder or -. With none, the newest run's logs in this folder are "
      "read.\n\nCommands:\n");
  for (const Command& command : AllCommands()) WriteEntry(command.name, command.answers, 13, out);
  WriteExamples(AllCommands().front().examples, out);
  out.Write(
      "\n`tickscope COMMAND --help` lists a command's options; `tickscope --version` prints the "
      "version.\n");
}

void WriteHelp(const Command& command, Sink& out) {
  out.Print("Usage: tickscope {} [OPTIONS] {}\n\n", command.name, command.operands);
  WriteWrapped(command.description, 0, out);
  WriteExamples(command.examples, out);
  const std::vector<Option> options = OptionsOf(command);
  WriteOptions("Options", std::span(options).first(command.options.size()), out);
  WriteOptions("Options of every command that reads a profile",
               std::span(options).subspan(command.options.size()), out);
}

}  // namespace tickscope::internal

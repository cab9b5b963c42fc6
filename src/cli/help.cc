#include <string>

#include "base/text/strings.h"
#include "cli/command.h"
#include "present/tables/result_writer.h"

namespace tickscope::internal {
namespace {

// Writes `lead` and then `text`, whose further lines are indented as far as the lead is long.
void WriteWrapped(std::string lead, std::string_view text, Sink& out) {
  const std::vector<std::string_view> words = Split(text, ' ');
  OpenTextResult({}, out)->Flow({words.begin(), words.end()}, {std::move(lead)}, 1);
}

void WriteEntry(std::string_view term, std::string_view meaning, size_t column, Sink& out) {
  const bool fits = term.size() + 4 <= column;
  if (!fits) out.Print("  {}\n", term);
  WriteWrapped(fmt::format("  {:{}}", fits ? term : "", column - 2), meaning, out);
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
  WriteWrapped("", command.description, out);
  WriteExamples(command.examples, out);
  const std::vector<Option> options = OptionsOf(command);
  WriteOptions("Options", std::span(options).first(command.options.size()), out);
  WriteOptions("Options of every command that reads a profile",
               std::span(options).subspan(command.options.size()), out);
}

}  // namespace

std::string HelpFor(const Command* command) {
  StringSink out;
  command != nullptr ? WriteHelp(*command, out) : WriteOverview(out);
  return out.text();
}

}  // namespace tickscope::internal

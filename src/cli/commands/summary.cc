#include "cli/commands/commands.h"
#include "cli/steps/steps.h"
#include "cli/terminal.h"

namespace tickscope::internal {
namespace {

// The inputs as the user named them, for the commands that the summary suggests. A placeholder
// stands in for a long list, and for standard input, which cannot be read again.
std::string InputsForSuggestions(const Arguments& arguments) {
  std::string words;
  for (const std::string& operand : arguments.Operands())
    words.append(words.empty() ? "" : " ").append(AsTyped(operand));
  return (words.size() > 44 && arguments.Operands().size() > 1) || words == "-" ? "INPUT..."
                                                                                : words;
}

int RunSummary(Session& session) {
  PrintSummary(session, session.LoadView(Detail::kFunction),
               InputsForSuggestions(session.arguments()), Stream::kOutput);
  return 0;
}

}  // namespace

Command SummaryCommand() {
  return {
      .name = "summary",
      .answers = "What should I look at? One screen; the default",
      .description = "Shows on one screen where the time went, and which command to run next.",
      .examples = {{"node --prof app.js && tickscope", "Record a log, then summarise it"},
                   {"tickscope logs/ --range 5s,10s", "Five seconds of all the logs in a folder"}},
      .run = RunSummary};
}

}  // namespace tickscope::internal

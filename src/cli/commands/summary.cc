#include "analysis/summary.h"
#include "cli/commands/commands.h"
#include "cli/session.h"
#include "cli/shared_options.h"
#include "present/results/results.h"
#include "present/words/names.h"

namespace tickscope::internal {
namespace {

// The inputs as the user named them, if that is short enough to suggest again.
std::string InputsForSuggestions(const Arguments& arguments) {
  std::string words;
  for (const std::string& operand : arguments.Operands())
    words.append(words.empty() ? "" : " ").append(QuoteForShell(operand));
  return words.size() > 44 || words == "-" ? "INPUT..." : words;
}

int RunSummary(Session& session) {
  const View view = session.LoadView(Detail::kFunction);
  const Summary summary = Summarize(view, session.sources(), session.Limit(8),
                                    ScanOptionsFrom(session.arguments()).jobs);
  session.NoteChangedSources(view);
  session.Print([&](ResultWriter& out) {
    WriteSummary(view, session.sources(), summary, InputsForSuggestions(session.arguments()), out);
  });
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

#include "cli/commands/commands.h"
#include "cli/session.h"
#include "present/results/results.h"
#include "present/words/names.h"

namespace tickscope::internal {
namespace {

// Call this after printing: if that noted a changed script, the note is explanation enough.
void NoteWhyNoLines(const View& view, const LineWeights& lines, Notes& notes) {
  if (lines.rows.empty() && lines.unplaced.ticks > 0 && notes.Find("script-changed") == nullptr)
    notes.Add("no-lines", "no sample has a line: " + ExplainUnplaced(view, lines));
}

void ShowHottestLines(Session& session) {
  const View view = session.LoadView(Detail::kFunction);
  const LineWeights lines = WeighLines(view, session.sources());
  session.PrintWithSource(view, [&](SourceReader& sources, ResultWriter& out) {
    WriteLines(view, sources, lines, out);
  });
  NoteWhyNoLines(view, lines, session.notes());
}

void NoteListingProblems(const View& view, const std::vector<SourceListing>& listings,
                         std::string_view name, Session& session) {
  Notes& notes = session.notes();
  if (listings.empty()) {
    notes.Add("unmatched-function",
              fmt::format("--function '{}' is no sampled JavaScript function; `tickscope top` "
                          "lists their names",
                          name));
    return;
  }
  const std::string_view file = view.functions[listings.front().function].file;
  if (!file.empty() && session.sources().scripts().TextOf(file) == nullptr &&
      notes.Find("no-lines") == nullptr && notes.Find("script-changed") == nullptr) {
    notes.Add("no-source", "its text is not in the profile or on disk; try --path-map", {file});
  }
}

void ShowListings(Session& session, const std::string& name) {
  const View view = session.LoadView(Detail::kLine);
  const FunctionChoice wanted = [&](const SourceFunction& function) {
    return AnswersTo(function, name);
  };
  const std::vector<SourceListing> listings =
      ListFunctions(view, session.sources().scripts(), wanted);
  const LineWeights lines = WeighLines(view, session.sources(), wanted);
  session.PrintWithSource(view, [&](SourceReader& sources, ResultWriter& out) {
    WriteSourceListings(view, sources, lines, listings, out);
  });
  NoteWhyNoLines(view, lines, session.notes());
  NoteListingProblems(view, listings, name, session);
}

int RunLines(Session& session) {
  if (const auto name = session.arguments().Value("--function")) {
    ShowListings(session, *name);
  } else {
    ShowHottestLines(session);
  }
  return 0;
}

}  // namespace

Command LinesCommand() {
  return {.name = "lines",
          .answers = "Which source lines are hot?",
          .description =
              "Ranks source lines by their own time, which includes the native code and garbage "
              "collection that they asked for. Inlined calls are expanded and source maps applied.",
          .options = {{"--function", "NAME",
                       "Print the annotated source of this function, named or given as FILE:LINE"}},
          .examples = {{"tickscope lines", "The hottest lines of the newest run"},
                       {"tickscope lines --function render", "Where in render does the time go?"},
                       {"tickscope lines v8.log --path-map /app=.",
                        "A log from a container, with the maps found here"}},
          .run = RunLines};
}

}  // namespace tickscope::internal

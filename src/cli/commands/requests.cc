#include "base/error.h"
#include "cli/commands/commands.h"
#include "cli/session.h"
#include "present/results/results.h"
#include "view/source_notes.h"

namespace tickscope::internal {
namespace {

int RunRequests(Session& session) {
  const View view = session.LoadView(Detail::kFunction);
  const std::optional<RouteReport> report = MeasureRoutes(view, session.sources());
  if (!report && view.MergedProfileCount())
    throw Error("{}: {}", session.InputFiles().front(), kMergedKeepsNoEvents);
  if (!report) {
    throw Error(
        "{}: no requests were recorded; record Node 18 or later with `tickscope run --requests`",
        session.InputFiles().front());
  }
  NoteInexactRoutes(view, session.notes());
  session.PrintWithSource(view, [&](SourceReader& sources, ResultWriter& out) {
    WriteRequests(view, sources, *report, out);
  });
  return 0;
}

}  // namespace

Command RequestsCommand() {
  return {
      .name = "requests",
      .answers = "Which routes are slow, and do they compute or wait?",
      .description =
          "Lists the routes of an HTTP server that `run --requests` recorded, by the sum of "
          "their latencies. A request is busy while its own callbacks run, and waiting for the "
          "rest of its time. For a route that mostly waits, it shows the line at which it does.",
      .examples = {{"tickscope run --requests -- node server.js", "Record; stop with Ctrl-C"},
                   {"tickscope requests", "All routes"},
                   {"tickscope lines --route 'GET /orders'", "The hot lines of some"}},
      .run = RunRequests};
}

}  // namespace tickscope::internal

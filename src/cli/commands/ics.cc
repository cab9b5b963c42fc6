#include "cli/commands/commands.h"
#include "cli/session.h"
#include "present/results/results.h"
#include "view/source_notes.h"

namespace tickscope::internal {
namespace {

int RunIcs(Session& session) {
  const View view = session.LoadView(Detail::kFunction);
  const std::vector<IcSite> sites = FindIcSites(view, session.sources());
  if (!LogsIcs(view)) {
    session.notes().Add(
        "ics-not-logged",
        view.MergedProfileCount()
            ? kMergedKeepsNoEvents
            : "no inline cache is logged; record with `tickscope run --ics`, or add "
              "--log-ic to --prof (--trace-ic on Node 8 to 14)");
  }
  session.Print([&](ResultWriter& out) { WriteIcs(view, sites, out); });
  return 0;
}

}  // namespace

Command IcsCommand() {
  return {.name = "ics",
          .answers = "Which property accesses are megamorphic?",
          .description =
              "Lists the property accesses whose inline caches met several shapes of object "
              "(polymorphic) or gave up (megamorphic), ranked by the own time of their function.",
          .examples = {{"tickscope run --ics -- node app.js && tickscope ics", "Record, then list"},
                       {"tickscope ics --hide ^node:", "Without Node's own code"}},
          .run = RunIcs};
}

}  // namespace tickscope::internal

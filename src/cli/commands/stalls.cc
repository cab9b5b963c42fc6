#include "analysis/time/loop_delay.h"
#include "cli/commands/commands.h"
#include "cli/session.h"
#include "cli/steps/steps.h"
#include "present/results/results.h"

namespace tickscope::internal {
namespace {

int RunStalls(Session& session) {
  const Micros least = session.arguments().Duration("--min").value_or(kDefaultMinStall);
  const View view = session.LoadView(Detail::kLine);
  RequireTimes(view, session.notes());
  if (least < 2 * kLoopTimerPeriod && HasLoopTurns(view)) {
    session.notes().Add(
        "short-stalls",
        "a busy loop's turns are recorded every 10 ms, so a stall below 20 ms may be "
        "several shorter turns");
  }
  const std::vector<Stall> stalls = FindStalls(view, least);
  session.PrintWithSource(view, [&](SourceReader& sources, ResultWriter& out) {
    WriteStalls(view, sources, stalls, least, out);
  });
  return 0;
}

}  // namespace

Command StallsCommand() {
  return {
      .name = "stalls",
      .answers = "When was the event loop blocked, and by what?",
      .description =
          "Lists the longest times in which the event loop could not turn, whether the thread "
          "computed or was blocked. --focus, --ignore and --state choose which stalls are listed, "
          "but change neither their ends nor their causes.",
      .options = {{"--min", "TIME", "Leave out shorter stalls; by default 50ms"}},
      .examples = {{"tickscope stalls --min 20ms", "Everything that blocked for 20 ms or more"},
                   {"tickscope stalls --focus parseBody",
                    "Only the stalls in which parseBody ran"}},
      .run = RunStalls};
}

}  // namespace tickscope::internal

#include "cli/commands/commands.h"
#include "cli/session.h"
#include "present/results/results.h"

namespace tickscope::internal {
namespace {

int RunDeopts(Session& session) {
  const View view = session.LoadView(Detail::kFunction);
  const std::vector<DeoptSite> sites = FindDeopts(view, session.sources(), SumByFunction(view));
  if (const MissingDeopts missing = WhatDeoptsLack(view); missing != MissingDeopts::kNothing)
    session.notes().Add("deopts-not-logged", Explain(missing));
  session.Print([&](ResultWriter& out) { WriteDeopts(view, sites, out); });
  return 0;
}

}  // namespace

Command DeoptsCommand() {
  return {.name = "deopts",
          .answers = "What made optimised code bail out?",
          .description =
              "Lists where V8 threw optimised code away, why and how often, with the function's "
              "own time. Places where it happened again and again come first.",
          .examples = {{"tickscope deopts", "Those of the newest `tickscope run`"},
                       {"tickscope deopts --range 10s,", "Those that go on after warming up"}},
          .run = RunDeopts};
}

}  // namespace tickscope::internal

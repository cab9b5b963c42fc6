#include "base/error.h"
#include "cli/commands/commands.h"
#include "cli/session.h"
#include "present/results/results.h"

namespace tickscope::internal {
namespace {

int RunImports(Session& session) {
  const View view = session.LoadView(Detail::kFunction);
  if (!view.measure.is_time()) {
    throw Error("{}: imports are ranked by time, and this measures {}; give a profile of time",
                session.InputFiles().front(), view.measure.name);
  }
  if (view.HoldsMergedProfile()) {
    throw Error(
        "a merged profile has no times, so nothing says in which order its modules were loaded; "
        "give one of the profiles that went into it");
  }
  const ImportReport report = MeasureImports(view);
  session.Print([&](ResultWriter& out) { WriteImports(view, report, out); });
  return 0;
}

}  // namespace

Command ImportsCommand() {
  return {.name = "imports",
          .answers = "What makes start-up slow?",
          .description =
              "Ranks CommonJS and ES modules, and their packages, by the busy time that it took to "
              "compile them and to run their top-level code, with the file that asked for each.",
          .examples = {{"tickscope run -- node cli.js --help && tickscope imports",
                        "Why a tool is slow to start"},
                       {"tickscope imports --markdown", "For a pull request"}},
          .run = RunImports};
}

}  // namespace tickscope::internal

#include <array>

#include "base/error.h"
#include "base/lists.h"
#include "cli/commands/commands.h"
#include "cli/session.h"
#include "cli/steps/steps.h"
#include "load/find_inputs.h"

namespace tickscope::internal {
namespace {

// The operands before and after --vs.
std::array<std::vector<std::string>, 2> SplitAtVersus(const Arguments& arguments) {
  std::array<std::vector<std::string>, 2> sides;
  size_t side = 0;
  for (const Arguments::Item& item : arguments.items()) {
    if (item.name == "--vs" && ++side == sides.size())
      throw UsageError("--vs is given twice; diff compares two sides");
    if (item.name.empty()) sides[side].push_back(item.value);
  }
  if (sides[0].empty() || sides[1].empty())
    throw UsageError("diff needs inputs on both sides of --vs: diff BEFORE... --vs AFTER...");
  const auto reads_stdin = [](const std::vector<std::string>& paths) {
    return IsAmong("-", paths);
  };
  if (reads_stdin(sides[0]) && reads_stdin(sides[1]))
    throw UsageError("standard input can be only one side of --vs");
  return sides;
}

// Runs are read one at a time, so that only one profile is in memory.
void ReadRuns(Session& session, const std::vector<std::vector<std::string>>& runs,
              Comparison::Side side, Comparison& comparison) {
  std::vector<std::string> first_files;
  first_files.reserve(runs.size());
  for (const std::vector<std::string>& files : runs) first_files.push_back(files.front());
  ReadWhatCanBeRead(first_files, session.tolerance(), session.notes(),
                    [&](size_t i) { comparison.AddRun(side, runs[i]); });
}

int RunDiff(Session& session) {
  const auto [before_paths, after_paths] = SplitAtVersus(session.arguments());
  Comparison comparison(session, session.arguments().Has("--paired"));
  const auto before_runs = GroupIntoRuns(session.runs(), before_paths, session.notes());
  const auto after_runs = GroupIntoRuns(session.runs(), after_paths, session.notes());
  ReadRuns(session, before_runs, Comparison::kBefore, comparison);
  ReadRuns(session, after_runs, Comparison::kAfter, comparison);
  return std::move(comparison).Conclude();
}

}  // namespace

Command DiffCommand() {
  return {
      .name = "diff",
      .answers = "Did my change help?",
      .operands = "BEFORE... --vs AFTER...",
      .description =
          "Compares busy time, with the CPU time of the thread pool and V8's helpers where `run` "
          "recorded it, then lists the functions whose own time explains the change. The "
          "files of one process are one run, and so is a folder that `tickscope run` made. Give "
          "five runs a side for a confidence interval. With -o X.svg it draws a differential "
          "flame graph, and with -o X.html it writes a page to explore.",
      .options = {{"--vs", "", "The inputs that follow were recorded after the change"},
                  {"--fail-if-slower", "PERCENT",
                   "Exit with status 3 if the verdict is slower, by more than this"},
                  {"--paired", "", "Compare CPU time pair by pair, for the runs of `compare`"},
                  {"--no-source", "", "Leave source text out of -o X.html"}},
      .examples = {{"tickscope diff old.log --vs new.log", "A first impression"},
                   {"tickscope diff old/ --vs new/ --fail-if-slower 5%", "Guard a build"},
                   {"tickscope diff old/ --vs new/ -o diff.svg", "Which call paths changed?"}},
      .run = RunDiff};
}

}  // namespace tickscope::internal

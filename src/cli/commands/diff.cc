#include "analysis/diff/diff.h"

#include <array>

#include "analysis/diff/run_set.h"
#include "base/error.h"
#include "base/lists.h"
#include "cli/commands/commands.h"
#include "cli/picture_options.h"
#include "cli/session.h"
#include "cli/steps/steps.h"
#include "cli/terminal.h"
#include "load/find_inputs.h"
#include "present/pictures/flames.h"
#include "present/results/diff_output.h"
#include "present/results/results.h"

namespace tickscope::internal {
namespace {

constexpr int kFoundSlowdown = 3;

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

// Reads the runs of one side, one at a time so that only one profile is in memory. The first run
// also goes into `page`, if there is one.
RunSet ReadRuns(Session& session, const std::vector<std::vector<std::string>>& runs,
                std::string side, std::optional<HtmlPage>& page) {
  if (runs.size() > 1) side += ", first run";
  RunSet set;
  std::vector<std::string> first_files;
  first_files.reserve(runs.size());
  for (const std::vector<std::string>& files : runs) first_files.push_back(files.front());
  ReadWhatCanBeRead(first_files, session.tolerance(), session.notes(), [&](size_t i) {
    const Profile& profile = session.Load(runs[i]);
    set.Add(session.ViewOf(profile, Detail::kFunction));
    if (page && set.run_totals().size() == 1) AddToPage(session, profile, side, *page);
    session.ForgetProfiles();
    if (set.run_totals().back() == 0) {
      session.notes().Add("empty-run",
                          set.measure().is_time() ? "this run has no busy time; it counts as 0 ms"
                                                  : "this run is empty; it counts as 0",
                          {first_files[i]});
    }
  });
  return set;
}

int StatusFor(const Diff& diff, double allowed_percent, Notes& notes) {
  const bool over_limit = diff.change && 100 * diff.change->measured > allowed_percent;
  if (over_limit && diff.verdict == DiffVerdict::kSlower) return kFoundSlowdown;
  if (over_limit || !diff.change || diff.is_withheld) {
    notes.Add("unproven-slowdown",
              "--fail-if-slower does not fail, since these runs prove no slowdown; record more");
  }
  return 0;
}

int RunDiff(Session& session) {
  const auto [before_paths, after_paths] = SplitAtVersus(session.arguments());
  const std::optional<double> allowed_percent = session.arguments().Percent("--fail-if-slower");
  session.filter();  // Wrong usage is reported before anything is read.
  const auto before_runs = GroupIntoRuns(session.runs(), before_paths, session.notes());
  const auto after_runs = GroupIntoRuns(session.runs(), after_paths, session.notes());
  std::optional<HtmlPage> page;
  if (!session.wants_json() && OutputEnding(session.arguments()) == ".html")
    page = StartPage(session);
  RunSet before = ReadRuns(session, before_runs, "Before", page);
  RunSet after = ReadRuns(session, after_runs, "After", page);
  CountOtherThreadsIfKnown(before, after);
  const Diff diff = Compare(before, after);

  const bool is_picture = !session.wants_json() && OutputEnding(session.arguments()) == ".svg";
  // Text has the warnings beside its verdict. With any other output they go to standard error.
  if (session.wants_json() || page || is_picture) {
    for (const std::string& warning : diff.warnings) session.notes().Add(warning, warning);
  }
  if (page) {
    DeliverPage(session, *page, &diff, session.arguments().Value("--output").value_or("-"));
  } else if (is_picture) {
    WriteFlameGraph(FlameGraphOf(diff, kDefaultPictureWidth, session.output_style().working_folder),
                    kDefaultPictureWidth, session.output());
  } else {
    session.Print([&](ResultWriter& out) { WriteDiff(diff, out); });
  }
  if (page || is_picture) PrintDiagnostic(DescribeVerdict(diff));
  return allowed_percent ? StatusFor(diff, *allowed_percent, session.notes()) : 0;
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
                  {"--no-source", "", "Leave source text out of -o X.html"}},
      .examples = {{"tickscope diff old.log --vs new.log", "A first impression"},
                   {"tickscope diff old/ --vs new/ --fail-if-slower 5%", "Guard a build"},
                   {"tickscope diff old/ --vs new/ -o diff.svg", "Which call paths changed?"}},
      .run = RunDiff};
}

}  // namespace tickscope::internal

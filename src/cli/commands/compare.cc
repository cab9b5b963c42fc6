#include <algorithm>

#include "base/error.h"
#include "base/lists.h"
#include "base/text/strings.h"
#include "cli/commands/commands.h"
#include "cli/picture_options.h"
#include "cli/shared_options.h"
#include "cli/steps/steps.h"
#include "cli/terminal.h"
#include "load/find_inputs.h"
#include "os/files/folders.h"
#include "os/files/real_files.h"
#include "os/files/tool_files.h"
#include "record/recorder.h"

namespace tickscope::internal {
namespace {

// Without --runs, pairs are added until this change could be told from noise. The rule never looks
// at the change that was measured, so it does not favour a verdict.
constexpr double kWantedPrecision = 0.06;
constexpr size_t kFewestPairs = 6;
constexpr size_t kMostPairs = 60;
constexpr size_t kMostAskedPairs = 9999;

constexpr std::string_view kOutputName = "output.txt";

// The folder that the runs are recorded in. One that the user did not name is removed at the end.
class RunsFolder {
 public:
  explicit RunsFolder(const std::optional<std::string>& named)
      : is_kept_(named.has_value()), path_(named ? *named : CreateTemporaryToolFolder()) {
    for (const std::string_view side : {"before", "after"}) {
      if (!NamesIn(PathIn(path_, side)).empty())
        throw Error("{}: already holds runs; remove it, or name another folder with -o", path_);
    }
  }
  RunsFolder(const RunsFolder&) = delete;
  RunsFolder& operator=(const RunsFolder&) = delete;
  ~RunsFolder() { Release(path_); }

  std::string PathOfRun(Comparison::Side side, size_t pair) const {
    return PathIn(
        path_, fmt::format("{}/{:04}", side == Comparison::kBefore ? "before" : "after", pair + 1));
  }
  void Release(const std::string& path) const {
    if (!is_kept_) RemoveFolderAndContents(path);
  }

 private:
  bool is_kept_;
  std::string path_;
};

// A command that needs nothing of a shell is started without one. Below a shell, the time in which
// the recorder asks Node for its flags would count as the command's.
std::vector<std::string> WordsOfCommand(const std::string& command) {
  std::vector<std::string> words;
  for (const std::string_view word : Split(command, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  const bool is_plain = command.find_first_of("|&;<>()$`\\\"'*?[]#~{}!\t\n") == std::string::npos &&
                        !Contains(words.front(), "=") && !ProgramNamed(words.front()).empty();
  return is_plain ? words : ShellCommand(command);
}

void ShowEndOfOutput(const std::string& folder) {
  constexpr size_t kMostLines = 20;
  const std::string text = RealFiles().ReadWhole(PathIn(folder, kOutputName)).value_or("");
  const std::vector<std::string_view> lines = Split(Trim(text), '\n');
  for (size_t i = lines.size() - std::min(lines.size(), kMostLines); i < lines.size(); ++i)
    PrintDiagnostic(fmt::format("| {}", lines[i].substr(0, 300)));
}

// Returns the signal that asked this process to stop, or 0. Throws Error if the command fails.
int RecordOnce(Session& session, const std::string& command, const std::string& folder) {
  const Arguments& arguments = session.arguments();
  const RecordOptions options{.interval_us = IntervalFrom(arguments),
                              .heap = IsMemory(MeasureChoiceFrom(arguments)),
                              .requests = arguments.Has("--route")};
  Notes notes;
  const Recording recording =
      RecordCommand(WordsOfCommand(command), options, folder, notes, kOutputName);
  if (recording.ending.stop_signal != 0) return recording.ending.stop_signal;
  if (recording.ending.status != 0) {
    ShowEndOfOutput(folder);
    throw Error("'{}' failed with status {}, so nothing was compared; mend it first", command,
                recording.ending.status);
  }
  if (recording.folder.empty() && !notes.all().empty())
    throw Error("'{}': {}", command, Describe(notes.all().back()));
  for (const Note& note : notes.all()) session.notes().Add(note.kind, note.text);
  return 0;
}

bool IsPreciseEnough(const Comparison& comparison) {
  const std::vector<Amount>& before = comparison.runs(Comparison::kBefore).run_totals();
  const std::vector<Amount>& after = comparison.runs(Comparison::kAfter).run_totals();
  if (before.size() < kFewestPairs) return false;
  return before.size() == kMostPairs || IsAmong(0, before) || IsAmong(0, after) ||
         EstimatePairedChange(before, after, 0).smallest_detectable <= kWantedPrecision;
}

// Returns the signal that asked this process to stop, or 0. Every other pair runs in reverse order,
// so that neither a drift nor a warm cache favours a side.
int RecordPairs(Session& session, const std::vector<std::string>& commands,
                const RunsFolder& folder, Comparison& comparison) {
  const std::optional<size_t> asked = session.arguments().Count("--runs");
  for (size_t pair = 0; asked ? pair < *asked : !IsPreciseEnough(comparison); ++pair) {
    if (IsCapableTerminal(Stream::kError))
      PrintDiagnostic(fmt::format("recording pair {}", pair + 1));
    for (const size_t turn : {pair % 2, 1 - pair % 2}) {
      const auto side = static_cast<Comparison::Side>(turn);
      if (const int signal = RecordOnce(session, commands[turn], folder.PathOfRun(side, pair)))
        return signal;
    }
    for (const Comparison::Side side : {Comparison::kBefore, Comparison::kAfter}) {
      const std::string run = folder.PathOfRun(side, pair);
      comparison.AddRun(side, ExpandFolders(session.runs(), {run}, session.notes()));
      folder.Release(run);
    }
  }
  return 0;
}

int RunCompare(Session& session) {
  const Arguments& arguments = session.arguments();
  const std::vector<std::string> commands = arguments.Operands();
  if (commands.size() != 2 || Trim(commands[0]).empty() || Trim(commands[1]).empty())
    throw UsageError("compare needs two quoted commands: compare 'node old.js' 'node new.js'");
  if (const size_t runs = arguments.Count("--runs").value_or(1);
      runs == 0 || runs > kMostAskedPairs)
    RejectValue("--runs", arguments.Value("--runs").value_or(""), "1 to 9999");
  IntervalFrom(arguments);
  const bool names_result =
      IsAmong(OutputEnding(arguments),
              std::array<std::string_view, 5>{".html", ".svg", ".md", ".json", ".txt"}) ||
      arguments.Value("--output") == "-";
  if (!names_result) session.TakeOutputForFolder();
  Comparison comparison(session, /*is_paired=*/true);
  const int signal = RecordPairs(
      session, commands, RunsFolder(names_result ? std::nullopt : arguments.Value("--output")),
      comparison);
  if (signal == 0) return std::move(comparison).Conclude();
  DieBySignal(signal);
  return 128 + signal;
}

}  // namespace

Command CompareCommand() {
  return {
      .name = "compare",
      .answers = "Is this command slower than that one? For CI",
      .operands = "'BEFORE' 'AFTER'",
      .description =
          "Records two shell commands in turns, and compares the CPU time of all their threads and "
          "processes, pair by pair. The verdict and the exit status are those of `diff`. The "
          "commands get no input, and their output is shown only if one fails, which is status 1.",
      .options = {{"--runs", "N",
                   "Runs of each; by default 6 to 60, until 6% could be told from noise"},
                  {"--fail-if-slower", "PERCENT",
                   "Exit with status 3 if the verdict is slower, by more than this"},
                  {"--output", "DIR",
                   "Keep the runs here. A name that ends in .html, .svg, .md, .json or .txt gets "
                   "the result instead",
                   "-o"},
                  {"--interval", "TIME", "Between samples, such as 250us; by default 1ms"},
                  {"--no-source", "", "Leave source text out of -o X.html"}},
      .examples = {{"tickscope compare 'node old/bench.js' 'node new/bench.js'", "Did it help?"},
                   {"tickscope compare 'cd main && npm test' 'npm test' --fail-if-slower 5%",
                    "Guard a build"}},
      .run = RunCompare};
}

}  // namespace tickscope::internal

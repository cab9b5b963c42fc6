#include "cli/run_command_line.h"

#include <algorithm>
#include <new>
#include <stdexcept>

#include "base/error.h"
#include "cli/command.h"
#include "cli/session.h"
#include "cli/terminal.h"
#include "os/files/file_signals.h"
#include "os/files/file_sinks.h"
#include "os/files/real_files.h"
#include "record/launch/shim.h"

namespace tickscope::internal {
namespace {

constexpr int kUnusable = 1;
constexpr int kWrongUsage = 2;

// Removes the command's name from the front of `words`, and returns that command. Returns null if
// they name none. Throws UsageError if the first word looks like a misspelt command.
const Command* TakeCommand(std::vector<std::string>& words) {
  if (words.empty()) return nullptr;
  std::vector<std::string_view> names;
  for (const Command& command : AllCommands()) {
    if (command.name == words.front()) {
      words.erase(words.begin());
      return &command;
    }
    names.push_back(command.name);
  }
  const std::string& word = words.front();
  const bool could_be_a_file =
      word.find_first_of("./-") != std::string::npos || RealFiles().Status(word);
  if (const std::string_view meant = ClosestSpelling(word, names);
      !could_be_a_file && !meant.empty()) {
    throw UsageError("unknown command '{}'; did you mean '{}'?", word, meant);
  }
  return nullptr;
}

bool HasBeforeDashes(const std::vector<std::string>& words, std::string_view flag) {
  const auto end = std::find(words.begin(), words.end(), "--");
  return std::find(words.begin(), end, flag) != end;
}

int PrintText(std::string_view text) {
  const auto out = OpenFileSink("-");
  out->Write(text);
  out->Close();
  return 0;
}

int RunInSession(const Command& command, const std::vector<std::string>& words) {
  Session session(Arguments(command, words));
  const int status = command.run(session);
  session.CloseOutput();
  NoteTruncatedBinaries(session.notes());
  for (const Note& note : session.notes().all()) PrintDiagnostic(Describe(note));
  return status;
}

void ReportOutOfMemory() {
  PrintDiagnostic(fmt::format(
      "out of memory{}; read fewer inputs at once, or cut a log down with `tickscope rewrite "
      "--range`",
      sizeof(size_t) == 4 ? ", of which this 32-bit build can use 4 GB at most" : ""));
}

// Becomes the program that a shim stands for, and so returns only if that fails.
int RunAsShim(const std::vector<std::string>& words) {
  const Launch launch = LaunchOfShim({words.begin() + 1, words.end()});
  const std::error_code error = Execute(launch);
  PrintDiagnostic(launch.program + ": cannot be run: " + error.message());
  return StatusOfFailedStart(error);
}

}  // namespace

int RunCommandLine(std::vector<std::string> words) {
  SurviveFileSignals();
  const Command* command = nullptr;
  try {
    if (!words.empty() && words.front() == kShimArgument) return RunAsShim(words);
    const bool starts_with_help = !words.empty() && words.front() == "help";
    if (starts_with_help) words.erase(words.begin());
    command = TakeCommand(words);
    if (starts_with_help || HasBeforeDashes(words, "--help") || HasBeforeDashes(words, "-h"))
      return PrintText(HelpFor(command));
    if (command == nullptr && HasBeforeDashes(words, "--version"))
      return PrintText("tickscope " TICKSCOPE_VERSION "\n");
    return RunInSession(command != nullptr ? *command : AllCommands().front(), words);
  } catch (const UsageError& error) {
    PrintDiagnostic(fmt::format("{} (see `tickscope {}{}--help`)", error.what(),
                                command != nullptr ? command->name : "",
                                command != nullptr ? " " : ""));
    return kWrongUsage;
  } catch (const std::bad_alloc&) {
    ReportOutOfMemory();
  } catch (const std::length_error&) {
    ReportOutOfMemory();
  } catch (const std::exception& error) {
    PrintDiagnostic(error.what());
  }
  return kUnusable;
}

}  // namespace tickscope::internal

// The terminal, the desktop and the limits of this process, for a host.

#include <fmt/core.h>

#include "os/desktop.h"
#include "os/files/file_signals.h"
#include "os/files/real_files.h"
#include "os/hosted/host.h"
#include "os/isolated_work.h"
#include "os/process/proc_files.h"
#include "os/terminal.h"

namespace tickscope::internal {
namespace {

// Nothing if the stream is not a terminal.
std::optional<int64_t> ColumnsOf(Stream stream) {
  return AskHost("terminalWidth", static_cast<int>(stream)).value().Integer();
}

}  // namespace

bool NamesTerminal(const std::string& path) { return path == "-" && ColumnsOf(Stream::kOutput); }

bool IsCapableTerminal(Stream stream) {
  return ColumnsOf(stream) && RealFiles().Variable("TERM") != "dumb";
}

size_t TerminalWidth(Stream stream) { return static_cast<size_t>(ColumnsOf(stream).value_or(0)); }

void WriteToStandardError(std::string_view text) { WriteToHost(2, text); }

void OpenInBrowser(const std::string& path, Notes& notes) {
  if (const std::error_code error = AskHost("openInBrowser", path).error()) {
    notes.Add("no-browser",
              fmt::format("cannot start a browser: {}; open the page by hand, or set BROWSER",
                          error.message()));
  }
}

// Files are copied and not mapped, so they raise no signal.
void SurviveFileSignals() {}
void NoteTruncatedBinaries(Notes& /*notes*/) {}

unsigned AvailableProcessors() { return 1; }
unsigned MostThreads() { return 1; }

// There is no fork, so the steps run here, without a limit. The host stays able to stop them.
std::vector<std::string> RunInChildProcess(
    size_t step_count, std::chrono::microseconds /*cpu_per_step*/,
    const std::function<std::optional<std::string>(size_t)>& step) {
  std::vector<std::string> results;
  for (size_t i = 0; i < step_count; ++i) {
    std::optional<std::string> result = step(i);
    if (!result) break;
    results.push_back(*std::move(result));
  }
  return results;
}

}  // namespace tickscope::internal

// os/process/launch.h and supervisor.h, for a host.

#include <fmt/format.h>

#include <algorithm>

#include "base/text/strings.h"
#include "os/clock.h"
#include "os/files/real_files.h"
#include "os/hosted/host.h"
#include "os/process/supervisor.h"

namespace tickscope::internal {
namespace {

bool IsOnWindows() {
  static const bool is_windows = AskHost("platform").text() == "win32";
  return is_windows;
}

int SmallNumberIn(Json value) { return static_cast<int>(value.Integer().value_or(0)); }

// Waits for the command to end. It then waits a little for the recorded processes that the command
// leaves, and longer after a signal to the whole group, since they may still be saving.
class CommandWatch {
 public:
  CommandWatch(int64_t command, const Onlooker& onlooker)
      : command_(command), onlooker_(onlooker) {}

  Ending Wait() && {
    constexpr int64_t kLongestHoldUs = 2'000'000;
    constexpr int64_t kGraceAfterExitUs = 300'000;
    constexpr int64_t kGraceAfterSignalUs = 10'000'000;
    while (true) {
      TakeNews();
      if (!ended_at_ && ending_.stop_signal == 0) continue;
      const std::vector<int64_t> living = Living();
      const int64_t now = SteadyClockUs();
      ending_.survivors = living.size();
      const int64_t grace = is_for_all_ ? kGraceAfterSignalUs : kGraceAfterExitUs;
      if (ended_at_ && (living.empty() || now - *ended_at_ > grace)) return ending_;
      if (ending_.stop_signal != 0 && now - stopped_at_ > kLongestHoldUs) KillHolders(living);
    }
  }

 private:
  void TakeNews() {
    const int64_t pause_ms = ended_at_ || ending_.stop_signal != 0 ? 20 : onlooker_.look().count();
    const HostReply reply = AskHost("watchCommand", pause_ms);
    const Json news = reply.value();
    const int stop_signal = SmallNumberIn(news["stopSignal"]);
    if (std::exchange(ending_.stop_signal, stop_signal) != stop_signal)
      stopped_at_ = SteadyClockUs();
    is_for_all_ = news["isForAll"].Boolean().value_or(false);
    ending_.signal = SmallNumberIn(news["signal"]);
    if (has_killed_command_ && ending_.signal != 0) ending_.signal = stop_signal;
    ending_.status = ending_.signal != 0 ? 128 + ending_.signal : SmallNumberIn(news["status"]);
    if (!ended_at_ && news["hasEnded"].Boolean().value_or(true)) ended_at_ = SteadyClockUs();
  }

  std::vector<int64_t> Living() const {
    std::vector<int64_t> ids = onlooker_.recorded_processes();
    std::erase_if(ids,
                  [](int64_t id) { return static_cast<bool>(AskHost("signal", id, 0).error()); });
    return ids;
  }

  void KillHolders(const std::vector<int64_t>& living) {
    for (const int64_t id : living) {
      if ((!is_for_all_ && id != command_) || !onlooker_.holds_signal(id, ending_.stop_signal))
        continue;
      AskHost("signal", id, "SIGKILL");
      has_killed_command_ |= id == command_;
    }
  }

  int64_t command_;
  const Onlooker& onlooker_;
  Ending ending_;
  int64_t stopped_at_ = 0;
  std::optional<int64_t> ended_at_;
  bool is_for_all_ = false;
  bool has_killed_command_ = false;
};

}  // namespace

std::error_code CheckRunnable(const std::string& path) {
  return AskHost("checkRunnable", path).error();
}

std::vector<std::string> SearchPath() {
  const std::string path = RealFiles().Variable("PATH").value_or("/bin:/usr/bin");
  std::vector<std::string> folders;
  for (const std::string_view folder : Split(path, IsOnWindows() ? ';' : ':'))
    folders.emplace_back(folder.empty() ? "." : folder);
  return folders;
}

std::string JoinSearchPath(const std::vector<std::string>& folders) {
  return fmt::format("{}", fmt::join(folders, IsOnWindows() ? ";" : ":"));
}

std::vector<std::string> ProgramEndings() {
  if (IsOnWindows()) return {".com", ".exe", ".bat", ".cmd"};
  return {""};
}

std::vector<std::string> ShellCommand(const std::string& command) {
  if (!IsOnWindows()) return {"/bin/sh", "-c", command};
  return {RealFiles().Variable("ComSpec").value_or("cmd.exe"), "/d", "/s", "/c", command};
}

std::optional<int64_t> IdAfterExecute() { return AskHost("idAfterExecute").value().Integer(); }

std::error_code Execute(Launch launch) {  // NOLINT(performance-unnecessary-value-param)
  return AskHost("execute", launch).error();
}

std::string OutputOf(const Launch& launch) { return AskHost("outputOf", launch).text(); }

void HoldClosedStreams() {}  // Node has done so.

Ending Supervise(const Launch& launch, bool /*is_wrapper*/, const Onlooker& onlooker) {
  const HostReply started = AskHost("startCommand", launch);
  if (const std::error_code error = started.error())
    return {.status = StatusOfFailedStart(error), .start_error = error};
  const int64_t command = started.value().Integer().value_or(0);
  onlooker.on_start(command);
  const Ending ending = CommandWatch(command, onlooker).Wait();
  AskHost("releaseCommand");
  return ending;
}

void IgnoreBrokenPipes() { AskHost("ignoreBrokenPipes"); }

void DieBySignal(int signal) { AskHost("dieBySignal", signal); }

}  // namespace tickscope::internal

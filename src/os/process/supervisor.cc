#include "os/process/supervisor.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <optional>

#include "os/descriptor.h"
#include "os/last_error.h"
#include "os/process/proc_files.h"

namespace tickscope::internal {
namespace {

using SteadyClock = std::chrono::steady_clock;
using std::chrono::milliseconds;

constexpr std::array kRelayedSignals = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT,
                                        SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH};

// When npm gets Ctrl-C, it passes the signal to its child, which has already had it from the
// terminal. So a signal that follows the same signal to the group within this time is dropped.
constexpr milliseconds kEchoTime{500};

// How long processes that outlive the command get to finish their logs: after a normal exit, and
// after a signal has asked the command to stop.
constexpr milliseconds kGraceAfterExit{300};
constexpr milliseconds kGraceAfterSignal{10'000};

// See Onlooker::holds_signal.
constexpr milliseconds kLongestHold{2000};

sigset_t SetOfOneSignal(int signal) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, signal);
  return set;
}

// While it lives, blocks the signals that the supervisor waits for.
class HeldSignals {
 public:
  HeldSignals() : child_action_(std::signal(SIGCHLD, SIG_DFL)) {
    for (int signal : kRelayedSignals) sigaddset(&held_, signal);
    sigprocmask(SIG_BLOCK, &held_, &before_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() {
    // Discard the pending signals: they were meant for the command.
    while (Next(milliseconds(0)) > 0) continue;
    Restore();
  }

  void Restore() const {
    std::signal(SIGCHLD, child_action_);
    sigprocmask(SIG_SETMASK, &before_, nullptr);
  }

  // Takes the next held signal. Returns -1 if none arrives in time.
  int Next(milliseconds patience) const {
    const timespec time{static_cast<time_t>(patience.count() / 1000),
                        static_cast<int>(patience.count() % 1000) * 1'000'000};
    return sigtimedwait(&held_, nullptr, &time);
  }

 private:
  void (*child_action_)(int);
  sigset_t held_ = SetOfOneSignal(SIGCHLD);
  sigset_t before_{};
};

[[noreturn]] void AnswerAsWitness(int socket) {
  // Under our name, `pkill tickscope` would hit the witness too, and look like a signal to the
  // group.
  prctl(PR_SET_NAME, "signal-witness");
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (stream != socket) close(stream);
  }
  for (char signal = 0; read(socket, &signal, 1) == 1;) {
    const sigset_t asked = SetOfOneSignal(signal);
    const timespec patience{.tv_sec = 0, .tv_nsec = 30'000'000};
    const char got = sigtimedwait(&asked, nullptr, &patience) == signal ? 1 : 0;
    send(socket, &got, 1, MSG_NOSIGNAL);
  }
  _exit(0);
}

// Finds out whether a signal was sent to this process alone or to its whole process group, as a
// terminal does on Ctrl-C. The signal itself does not say. So the witness is a second process in
// the group, which is asked whether it got the signal too. Block the signals before creating it.
class SignalWitness {
 public:
  SignalWitness() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
    socket_ = Descriptor(ends[0]);
    const Descriptor other_end(ends[1]);
    process_id_ = fork();
    if (process_id_ != 0) return;
    socket_.Close();
    AnswerAsWitness(other_end.number());
  }

  ~SignalWitness() {
    socket_.Close();  // This tells the witness to end.
    if (process_id_ > 0) waitpid(process_id_, nullptr, 0);
  }

  pid_t process_id() const { return process_id_; }

  // Whether the witness has received `signal` since it was last asked about that signal. It waits
  // 30 ms before it answers no.
  bool AlsoGot(int signal) const {
    char byte = static_cast<char>(signal);
    return send(socket_.number(), &byte, 1, MSG_NOSIGNAL) == 1 &&
           read(socket_.number(), &byte, 1) == 1 && byte == 1;
  }

 private:
  Descriptor socket_;
  pid_t process_id_ = -1;
};

int64_t CpuOfEndedChildrenUs() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return (int64_t{usage.ru_utime.tv_sec} + usage.ru_stime.tv_sec) * 1'000'000 +
         usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
}

class Supervisor {
 public:
  explicit Supervisor(const Onlooker& onlooker) : onlooker_(onlooker) {
    // Adopt orphaned descendants, so that they can still be found and waited for.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
  }

  // If exec fails, the child sends the error through a pipe. If it succeeds, it closes that pipe.
  std::error_code Start(const Launch& launch) {
    Pipe report;
    command_ = report.reading ? fork() : -1;
    if (command_ < 0) return LastError();
    int error = 0;
    if (command_ == 0) {
      // SIGKILL cannot be relayed, so have the kernel kill the command if this process dies.
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      signals_.Restore();
      error = Execute(launch).value();
      _exit(write(report.writing.number(), &error, sizeof error) > 0 ? 0 : 1);
    }
    report.writing.Close();
    if (read(report.reading.number(), &error, sizeof error) > 0) waitpid(command_, nullptr, 0);
    return {error, std::generic_category()};
  }

  pid_t command() const { return command_; }

  Ending Wait(bool is_wrapper) {
    const int64_t cpu_before_us = CpuOfEndedChildrenUs();
    milliseconds pause = onlooker_.look();
    while (!wait_status_) {
      const int signal = signals_.Next(pause);
      if (signal > 0 && signal != SIGCHLD) Relay(signal, is_wrapper && signal == SIGINT);
      // Look before reaping: an ended process's times can be read only until it is reaped.
      pause = onlooker_.look();
      if (signal == SIGCHLD) Reap();
      KillHolders();
    }
    // A shell that is told to stop does not tell the server that it started, so do that here.
    if (stop_for_leftovers_ != 0) {
      SendToDescendants(stop_for_leftovers_);
      stop_ = {stop_for_leftovers_, true, SteadyClock::now()};
    }
    AwaitLeftovers();
    int signal = WIFSIGNALED(*wait_status_) ? WTERMSIG(*wait_status_) : 0;
    if (has_killed_holder_ && signal == SIGKILL) signal = stop_.signal;
    return {.status = signal != 0 ? 128 + signal : WEXITSTATUS(*wait_status_),
            .signal = signal,
            .survivors = Descendants().size(),
            .cpu_us = CpuOfEndedChildrenUs() - cpu_before_us,
            .stop_signal = stop_.signal};
  }

 private:
  void Reap() {
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended == command_) wait_status_ = status;
    }
  }

  void KillHolders() {
    if (stop_.signal == 0 || !onlooker_.holds_signal ||
        SteadyClock::now() < stop_.time + kLongestHold)
      return;
    for (const pid_t process : Descendants()) {
      const bool got_it =
          process == command_ || (stop_.is_for_all && getpgid(process) == getpgrp());
      if (got_it && onlooker_.holds_signal(process, stop_.signal))
        has_killed_holder_ |= kill(process, SIGKILL) == 0;
    }
  }

  bool IsEcho(int signal) const {
    return signal == group_signal_ && SteadyClock::now() < group_signal_time_ + kEchoTime;
  }

  // A signal that went to the whole group has reached the command already, unless the command has
  // left the group. Any other signal is passed on.
  void Relay(int signal, bool to_all) {
    const bool stops = signal == SIGINT || signal == SIGTERM || signal == SIGHUP;
    const bool went_to_group = witness_.AlsoGot(signal);
    if (stops && stop_.signal != signal) stop_ = {signal, false, SteadyClock::now()};
    stop_.is_for_all |= stops && (went_to_group || to_all);
    if (went_to_group) {
      group_signal_ = signal;
      group_signal_time_ = SteadyClock::now();
      if (getpgid(command_) != getpgrp()) kill(command_, signal);
    } else if (!IsEcho(signal)) {
      if (to_all) SendToDescendants(signal);
      if (!to_all || getpgid(command_) != getpgrp()) kill(command_, signal);
      if (stops && !to_all) stop_for_leftovers_ = signal;
    }
  }

  // A process that has left the process group, as a daemon does, is not meant to stop with the
  // command.
  std::vector<pid_t> DescendantsInGroup() const {
    std::vector<pid_t> found = Descendants();
    std::erase_if(found, [](pid_t process) { return getpgid(process) != getpgrp(); });
    return found;
  }

  void SendToDescendants(int signal) const {
    for (pid_t process : DescendantsInGroup()) kill(process, signal);
  }

  void AwaitLeftovers() {
    const auto deadline =
        SteadyClock::now() + (stop_.signal != 0 ? kGraceAfterSignal : kGraceAfterExit);
    while (!DescendantsInGroup().empty() && SteadyClock::now() < deadline) {
      const int signal = signals_.Next(milliseconds(50));
      if ((signal == SIGINT || signal == SIGTERM) && !IsEcho(signal)) return;
      onlooker_.look();
      Reap();
      KillHolders();
    }
  }

  std::vector<pid_t> Descendants() const {
    std::vector<pid_t> found;
    for (const int64_t process : LivingDescendants()) {
      if (process != witness_.process_id()) found.push_back(static_cast<pid_t>(process));
    }
    return found;
  }

  const Onlooker& onlooker_;
  HeldSignals signals_;
  SignalWitness witness_;
  pid_t command_ = -1;
  std::optional<int> wait_status_;
  // The latest request to stop.
  struct {
    int signal = 0;
    bool is_for_all = false;  // It reached the whole process group, and not only the command.
    SteadyClock::time_point time;
  } stop_;
  bool has_killed_holder_ = false;
  int stop_for_leftovers_ = 0;
  int group_signal_ = 0;
  SteadyClock::time_point group_signal_time_;
};

}  // namespace

void HoldClosedStreams() {
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR | O_CLOEXEC);
  }
}

Ending Supervise(const Launch& launch, bool is_wrapper, const Onlooker& onlooker) {
  Supervisor supervisor(onlooker);
  if (const std::error_code error = supervisor.Start(launch))
    return {.status = StatusOfFailedStart(error), .start_error = error};
  if (launch.output_file.empty()) {
    const Descriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
    dup2(nothing.number(), STDIN_FILENO);
    dup2(nothing.number(), STDOUT_FILENO);
  }
  onlooker.on_start(supervisor.command());
  return supervisor.Wait(is_wrapper);
}

void IgnoreBrokenPipes() { std::signal(SIGPIPE, SIG_IGN); }

void DieBySignal(int signal) {
  prctl(PR_SET_DUMPABLE, 0);
  std::signal(signal, SIG_DFL);
  const sigset_t only = SetOfOneSignal(signal);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  raise(signal);
}

}  // namespace tickscope::internal

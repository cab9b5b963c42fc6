#include "os/isolated_work.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "base/text/strings.h"
#include "os/descriptor.h"

namespace tickscope::internal {
namespace {

// A step that waits for a lock uses no processor time, so elapsed time is limited too. That can
// happen if the program has replaced malloc by an allocator that does not prepare for a fork.
constexpr unsigned kMaxSecondsPerStep = 30;

// Lets either timer kill the child, and keeps the parent's signal handlers from running in it.
void PrepareChildToBeKilled() {
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int timer_signal : {SIGVTALRM, SIGALRM}) {
    std::signal(timer_signal, SIG_DFL);
    sigdelset(&blocked, timer_signal);
  }
  sigprocmask(SIG_SETMASK, &blocked, nullptr);
}

// Reads until the pipe is closed. Each whole result ends in a NUL.
std::vector<std::string> ReadChildResults(const Descriptor& pipe) {
  std::string text;
  char block[4096];
  while (true) {
    const ssize_t count = read(pipe.number(), block, sizeof(block));
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) break;
    text.append(block, count);
  }
  std::vector<std::string> results;
  for (std::string_view rest = text; rest.find('\0') != std::string_view::npos;) {
    results.emplace_back(TakeUntil(rest, '\0'));
  }
  return results;
}

}  // namespace

std::vector<std::string> RunInChildProcess(
    size_t step_count, std::chrono::microseconds cpu_per_step,
    const std::function<std::optional<std::string>(size_t)>& step) {
  itimerval cpu_limit{};
  cpu_limit.it_value.tv_sec = cpu_per_step.count() / 1'000'000;
  cpu_limit.it_value.tv_usec = cpu_per_step.count() % 1'000'000;
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return {};
  const Descriptor from_child(ends[0]);
  const pid_t child = fork();
  if (child == 0) {
    close(ends[0]);
    PrepareChildToBeKilled();
    try {
      for (size_t i = 0; i < step_count; ++i) {
        alarm(kMaxSecondsPerStep);
        if (setitimer(ITIMER_VIRTUAL, &cpu_limit, nullptr) != 0) break;
        const std::optional<std::string> result = step(i);
        if (!result) break;
        const auto size = static_cast<ssize_t>(result->size() + 1);
        if (write(ends[1], result->c_str(), size) != size) break;
      }
    } catch (...) {
      _exit(1);  // The child must never return into its copy of the caller.
    }
    _exit(0);
  }
  close(ends[1]);
  std::vector<std::string> results = ReadChildResults(from_child);
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  return results;
}

}  // namespace tickscope::internal

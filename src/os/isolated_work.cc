#include "os/isolated_work.h"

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

}  // namespace

std::optional<std::string> OutputOfChild(const std::function<void(int output)>& work) {
  Pipe pipe;
  const pid_t child = pipe.reading ? fork() : -1;
  if (child < 0) return std::nullopt;
  if (child == 0) {
    pipe.reading.Close();
    try {
      work(pipe.writing.number());
    } catch (...) {
      _exit(1);  // The child must never return into its copy of the caller.
    }
    _exit(0);
  }
  pipe.writing.Close();
  std::string text;
  char block[16384];
  ssize_t count = 0;
  while ((count = TEMP_FAILURE_RETRY(read(pipe.reading.number(), block, sizeof block))) > 0)
    text.append(block, count);
  pipe.reading.Close();
  TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
  return text;
}

std::vector<std::string> RunInChildProcess(
    size_t step_count, std::chrono::microseconds cpu_per_step,
    const std::function<std::optional<std::string>(size_t)>& step) {
  itimerval cpu_limit{};
  cpu_limit.it_value.tv_sec = cpu_per_step.count() / 1'000'000;
  cpu_limit.it_value.tv_usec = cpu_per_step.count() % 1'000'000;
  const auto run_steps = [&](int output) {
    PrepareChildToBeKilled();
    for (size_t i = 0; i < step_count; ++i) {
      alarm(kMaxSecondsPerStep);
      if (setitimer(ITIMER_VIRTUAL, &cpu_limit, nullptr) != 0) return;
      const std::optional<std::string> result = step(i);
      if (!result || !WriteAll(output, *result + '\0')) return;
    }
  };
  const std::string text = OutputOfChild(run_steps).value_or("");
  std::vector<std::string> results;
  // A result without its NUL was cut short by the child's death.
  for (std::string_view rest = text; rest.find('\0') != std::string_view::npos;)
    results.emplace_back(TakeUntil(rest, '\0'));
  return results;
}

}  // namespace tickscope::internal
